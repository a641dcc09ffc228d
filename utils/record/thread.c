#include "utils/record/thread.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "utils/base/forks.h"
#include "utils/base/lock.h"
#include "utils/record/counter_file.h"
#include "utils/record/guard.h"
#include "utils/record/names.h"
#include "utils/record/session.h"
#include "utils/record/thread_names.h"

/* Past this many, a new thread takes over the counters of one that has ended. */
#define SEPARATE_THREADS 256

/* Counters that outlive their thread. */
struct seat {
	struct seat *next;
	struct seat *next_vacant;
	struct thread_counters counters;
	struct thread_name name;
	bool is_vacant;
	max_align_t stream[];
};

const struct stream_hooks *thread_stream_hooks;
THREAD_LOCAL struct thread_counters thread_counters;
/* Stays set after the thread's end: later destructors may call again, and are the same thread. */
static THREAD_LOCAL struct seat *own_seat;

static struct seat *seats;
static struct seat *vacant_seats;
static unsigned seat_count;
static pthread_key_t end_key;
static bool have_end_key;

/* A tally does not tell apart the threads that share counters. */
static bool needs_name(const struct seat *seat)
{
	return seat->counters.record->tid || session_keeps_events;
}

static void note_own_name(void)
{
	if (needs_name(own_seat))
		thread_name_note_own(&own_seat->name, thread_counters.record->latest_tid);
}

static void thread_ended(void *unused)
{
	(void)unused;
	guard_check_at_end();
	if (!thread_counters.record)
		return;
	tracer_lock();
	note_own_name();
	own_seat->is_vacant = true;
	if (thread_counters.stream)
		thread_stream_hooks->thread_ends(thread_counters.stream);
	own_seat->counters = thread_counters;
	own_seat->next_vacant = vacant_seats;
	vacant_seats = own_seat;
	thread_counters = (struct thread_counters){ 0 };
	tracer_unlock();
}

static struct seat *take_vacant_seat(void)
{
	struct seat **link = &vacant_seats;

	while (own_seat && *link && *link != own_seat)
		link = &(*link)->next_vacant;
	if (!own_seat || !*link)
		link = seat_count >= SEPARATE_THREADS ? &vacant_seats : NULL;
	if (!link || !*link)
		return NULL;

	struct seat *seat = *link;

	*link = seat->next_vacant;
	seat->counters.record->threads += !own_seat;
	seat->is_vacant = false;
	if (seat != own_seat) {
		seat->counters.record->tid = 0;
		seat->name = (struct thread_name){ "" };
	}
	return seat;
}

static struct seat *add_seat(void)
{
	struct thread_record record = { .tid = (uint32_t)syscall(SYS_gettid), .threads = 1 };
	struct thread_record *stored =
		counter_file_append(RECORD_THREAD, &record, sizeof(record), NULL, 0);
	size_t stream_size = thread_stream_hooks ? thread_stream_hooks->size : 0;
	struct seat *seat = stored ? calloc(1, sizeof(*seat) + stream_size) : NULL;

	if (seat) {
		seat->next = seats;
		seat->counters.record = stored;
		seat->counters.stream = stream_size ? (struct stream *)seat->stream : NULL;
		seats = seat;
		seat_count++;
	}
	return seat;
}

struct thread_record *thread_record(void)
{
	if (thread_counters.record)
		return thread_counters.record;

	struct seat *seat = take_vacant_seat();

	if (!seat && !(seat = add_seat()))
		return NULL;
	own_seat = seat;
	if (seat->counters.stream)
		thread_stream_hooks->thread_starts(seat->counters.stream);
	thread_counters = seat->counters;
	thread_counters.record->latest_tid = (uint32_t)syscall(SYS_gettid);
	note_own_name();
	if (!have_end_key)
		have_end_key = !pthread_key_create(&end_key, thread_ended);
	if (have_end_key)
		pthread_setspecific(end_key, seat);
	return thread_counters.record;
}

static struct counter_row *find_or_add_row(const struct backend *backend, unsigned function)
{
	struct counter_row ***rows = &thread_counters.call_rows[backend->index];

	if (!thread_record())
		return NULL;
	if (!*rows) {
		*rows = calloc(backend->function_count, sizeof(struct counter_row *));
		own_seat->counters = thread_counters;
	}
	if (!*rows)
		return NULL;
	if ((*rows)[function])
		return (*rows)[function];

	struct counter_row row = {
		.backend = name_offset(name_intern_api(backend->name)),
		.name = name_offset(name_intern_api(backend->functions[function].name)),
		.thread = counter_file_offset(thread_counters.record),
		.min = UINT64_MAX,
	};

	if (row.backend && row.name)
		(*rows)[function] = counter_file_append(RECORD_CALLS, &row, sizeof(row), NULL, 0);
	/* A thread is often named after its first call, and a killed process has no later chance.
	 */
	if ((*rows)[function])
		note_own_name();
	return (*rows)[function];
}

struct counter_row *thread_add_call_row(const struct backend *backend, unsigned function)
{
	int saved_errno = errno;

	tracer_lock();

	struct counter_row *row = find_or_add_row(backend, function);

	tracer_unlock();
	if (!row)
		counter_file_count_loss();
	errno = saved_errno;
	return row;
}

void threads_note_names(void)
{
	if (tracer_lock_is_mine())
		return;
	tracer_lock();
	for (struct seat *seat = seats; seat; seat = seat->next)
		if (seat == own_seat && thread_counters.record)
			note_own_name();
		else if (!seat->is_vacant && needs_name(seat))
			thread_name_note_other(&seat->name, seat->counters.record->latest_tid);
	tracer_unlock();
}

static void reset_in_child(void)
{
	for (struct seat *next; seats; seats = next) {
		next = seats->next;
		if (seats->counters.stream)
			thread_stream_hooks->in_child(seats->counters.stream);
		fork_abandon(seats);
	}
	thread_counters = (struct thread_counters){ 0 };
	own_seat = vacant_seats = NULL;
	seat_count = 0;
}
RESET_AFTER_FORK(reset_in_child);
