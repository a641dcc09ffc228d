#include "utils/record/thread.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "utils/base/lock.h"
#include "utils/intercept/backend.h"
#include "utils/record/counter_file.h"
#include "utils/record/names.h"
#include "utils/record/session.h"

/* Past this many, a new thread takes over the counters of one that has ended. */
#define SEPARATE_THREADS 256

struct ended_thread {
	struct ended_thread *next;
	struct thread_counters counters;
};

THREAD_LOCAL struct thread_counters thread_counters;
/* Destructors that run after ours may call again; the thread must not be counted twice. */
static THREAD_LOCAL struct thread_record *record_before_end;

static struct ended_thread *ended_threads;
static unsigned record_count;
static pthread_key_t end_key;
static bool have_end_key;

static void thread_ended(void *unused)
{
	struct ended_thread *ended = thread_counters.record ? malloc(sizeof(*ended)) : NULL;

	(void)unused;
	if (!ended)
		return;
	tracer_lock();
	*ended = (struct ended_thread){ ended_threads, thread_counters };
	ended_threads = ended;
	tracer_unlock();
	record_before_end = thread_counters.record;
	thread_counters = (struct thread_counters){ 0 };
}

static void take_over(struct ended_thread **link)
{
	struct ended_thread *ended = *link;
	struct thread_record *record = ended->counters.record;

	record->threads += !record_before_end;
	if (record != record_before_end)
		record->tid = 0;
	*link = ended->next;
	thread_counters = ended->counters;
	free(ended);
}

static struct ended_thread **counters_to_take_over(void)
{
	if (record_before_end)
		for (struct ended_thread **link = &ended_threads; *link; link = &(*link)->next)
			if ((*link)->counters.record == record_before_end)
				return link;
	return ended_threads && record_count >= SEPARATE_THREADS ? &ended_threads : NULL;
}

struct thread_record *thread_record(void)
{
	if (thread_counters.record)
		return thread_counters.record;

	struct ended_thread **link = counters_to_take_over();

	if (link) {
		take_over(link);
	} else {
		struct thread_record record = { .tid = (uint32_t)syscall(SYS_gettid),
						.threads = 1 };

		thread_counters.record =
			counter_file_append(RECORD_THREAD, &record, sizeof(record), NULL, 0);
		if (!thread_counters.record)
			return NULL;
		record_count++;
	}
	if (!have_end_key)
		have_end_key = !pthread_key_create(&end_key, thread_ended);
	if (have_end_key)
		pthread_setspecific(end_key, &thread_counters);
	return thread_counters.record;
}

static struct counter_row *find_or_add_row(const struct backend *backend, unsigned function)
{
	struct counter_row ***rows = &thread_counters.call_rows[backend->index];

	if (!thread_record())
		return NULL;
	if (!*rows)
		*rows = calloc(backend->function_count, sizeof(struct counter_row *));
	if (!*rows)
		return NULL;
	if ((*rows)[function])
		return (*rows)[function];

	struct counter_row row = {
		.backend = name_offset(name_intern(backend->name)),
		.name = name_offset(name_intern(backend->functions[function].name)),
		.thread = counter_file_offset(thread_counters.record),
		.min = UINT64_MAX,
	};

	if (row.backend && row.name)
		(*rows)[function] = counter_file_append(RECORD_CALLS, &row, sizeof(row), NULL, 0);
	return (*rows)[function];
}

struct counter_row *thread_add_call_row(const struct backend *backend, unsigned function)
{
	int saved_errno = errno;

	tracer_lock();

	struct counter_row *row = find_or_add_row(backend, function);

	tracer_unlock();
	if (!row)
		session_count_lost_record();
	errno = saved_errno;
	return row;
}

/* The tables are left allocated: the parent's other threads may have held malloc's locks. */
void threads_forget_file(void)
{
	thread_counters = (struct thread_counters){ 0 };
	record_before_end = NULL;
	ended_threads = NULL;
	record_count = 0;
}
