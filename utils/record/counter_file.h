/*
 * This process's counter file, made when the first record is added. It is a shared mapping, so
 * whatever is stored in it outlives the process. No descriptor stays open.
 */
#pragma once

#include <stddef.h>

#include "utils/format/counters.h"
#include "utils/record/counter_mapping.h"

/*
 * Appends a record and an optional tail, and fills in its head. Returns where it now lives, or NULL
 * if there is no room. Needs the tracer's lock.
 */
void *counter_file_append(enum record_kind kind, const void *record, size_t size, const void *tail,
			  size_t tail_size);
/* Whether records of this size in all can be appended. Both need the lock too. */
bool counter_file_reserve(size_t size);
/* Likewise for one that the counts do not need. Half of the file is kept for those that they do. */
bool counter_file_can_spare(size_t size);
/* For a record that this thread could not add: for want of room in the file, or else of memory. */
void counter_file_count_loss(void);

static inline const char *counter_file_name_at(uint32_t offset)
{
	return ((const struct name_record *)counter_file_at(offset))->text;
}

/* Makes the file though it has no record yet. Needs the tracer's lock. */
void counter_file_make(void);
/* Likewise, with room for records of this size, which then need no file opened. */
void counter_file_make_room(size_t size);
void counter_file_note_exit(void);
