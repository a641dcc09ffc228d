#include "utils/record/failures.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "utils/base/lock.h"
#include "utils/record/backend.h"
#include "utils/record/counter_file.h"
#include "utils/record/names.h"
#include "utils/record/thread.h"

static struct error_record *find(const struct thread_record *thread, uint32_t row, int64_t status)
{
	for (uint32_t offset = thread->latest_error; offset;) {
		struct error_record *error = counter_file_at(offset);

		if (error->row == row && error->status == status)
			return error;
		offset = error->older;
	}
	return NULL;
}

static struct name *name_of(const struct backend *backend, int64_t status)
{
	const char *name =
		status == STATUS_OF_NULL ? NULL_STATUS_NAME : backend->status_name(status);
	char number[24];

	snprintf(number, sizeof(number), "%" PRId64, status);
	return name_intern_api(name ? name : number);
}

static struct error_record *add(const struct backend *backend, struct thread_record *thread,
				uint32_t row, int64_t status)
{
	int saved_errno = errno;

	tracer_lock();

	struct error_record record = { .row = row,
				       .name = name_offset(name_of(backend, status)),
				       .older = thread->latest_error,
				       .status = status };
	struct error_record *stored =
		record.name ? counter_file_append(RECORD_ERROR, &record, sizeof(record), NULL, 0)
			    : NULL;

	if (stored)
		thread->latest_error = counter_file_offset(stored);
	else
		counter_file_count_loss();
	tracer_unlock();
	errno = saved_errno;
	return stored;
}

void failure_count(const struct backend *backend, struct counter_row *row, int64_t status,
		   uint64_t ticks)
{
	struct thread_record *thread = thread_counters.record;
	uint32_t offset = counter_file_offset(row);

	/* In a child that was forked during the call, the row is in no file. */
	if (!thread || !offset)
		return;

	struct error_record *error = find(thread, offset, status);

	row->failed++;
	if (error || (error = add(backend, thread, offset, status))) {
		error->ticks += ticks;
		error->calls++;
	}
}
