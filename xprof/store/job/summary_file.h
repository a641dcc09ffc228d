/* A job's summaries, as files of records. */
#pragma once

#include "xprof/base/buffer.h"
#include "xprof/base/files.h"
#include "xprof/store/job/job.h"

struct summary_record {
	uint32_t kind;
	size_t count;
	const uint64_t *numbers;
	const char *text;
};

/* Starts a file's bytes. */
struct buffer summary_file_start(void);
void summary_file_add(struct buffer *file, struct summary_record record);
/* False, with errno, on failure. */
bool summary_file_write(const struct job *job, const struct rank_set *ranks,
			const struct buffer *file);

/* The records are valid only during the visit. */
void summary_files_visit(const struct job *job,
			 void (*visit)(struct file_content records, void *context), void *context);
/* False if the next one is not whole. */
bool summary_file_take(struct file_content *records, struct summary_record *record);

/* How many ranks have one, by the names alone. */
uint64_t summaries_count_ranks(const struct job *job);
