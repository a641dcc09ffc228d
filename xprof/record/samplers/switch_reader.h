/* Follows the log in which processes note that they switch recording on and off. */
#pragma once

#include "utils/format/switch_log.h"

/* Starts as zeros. */
struct switch_reader {
	uint64_t taken, awaited;
	bool has_missed_any;
};

/* NULL if there is no more for now. An entry that is still half written the next time is of a
 * process that was killed there. */
static inline const struct switch_entry *switch_reader_next(struct switch_reader *reader,
							    const struct switch_log *log)
{
	uint64_t written = __atomic_load_n(&log->count, __ATOMIC_RELAXED);

	if (written - reader->taken > SWITCH_LOG_LENGTH) {
		reader->has_missed_any = true;
		reader->taken = written - SWITCH_LOG_LENGTH;
	}
	for (; reader->taken < written; reader->taken++) {
		uint64_t number = reader->taken + 1;
		const struct switch_entry *entry = &log->entries[number % SWITCH_LOG_LENGTH];

		if (__atomic_load_n(&entry->number, __ATOMIC_ACQUIRE) == number) {
			reader->taken = number;
			return entry;
		}
		if (reader->awaited != number) {
			reader->awaited = number;
			return NULL;
		}
		reader->has_missed_any = true;
	}
	return NULL;
}
