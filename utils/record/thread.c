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
#include "utils/record/row.h"
#include "utils/record/session.h"
#include "utils/record/thread_names.h"

/* Past this many, a new thread takes over the counters of one that has ended. */
#define SEPARATE_THREADS 256

/* A thread's counters, which outlive it. A later thread may reuse them. */
struct thread_slot {
	struct thread_slot *next;
	struct thread_slot *next_free;
	struct thread_counters counters;
	struct thread_name name;
	bool is_free;
	max_align_t stream[];
};

const struct stream_hooks *thread_stream_hooks;
THREAD_LOCAL struct thread_counters thread_counters;
/* Stays set after the thread's end: later destructors may call again, and are the same thread. */
static THREAD_LOCAL struct thread_slot *own_slot;

static struct thread_slot *slots;
static struct thread_slot *free_slots;
static unsigned slot_count;
static pthread_key_t end_key;
static bool have_end_key;

/* A tally does not tell apart the threads that share counters. */
static bool needs_name(const struct thread_slot *slot)
{
	return slot->counters.record->tid || session_keeps_events;
}

static void note_own_name(void)
{
	if (needs_name(own_slot))
		thread_name_note_own(&own_slot->name, thread_counters.record->latest_tid);
}

static void thread_ended(void *unused)
{
	(void)unused;
	guard_check_at_end();
	if (!thread_counters.record)
		return;
	tracer_lock();
	note_own_name();
	own_slot->is_free = true;
	if (thread_counters.stream)
		thread_stream_hooks->thread_ends(thread_counters.stream);
	own_slot->counters = thread_counters;
	own_slot->next_free = free_slots;
	free_slots = own_slot;
	thread_counters = (struct thread_counters){ 0 };
	tracer_unlock();
}

static struct thread_slot *take_free_slot(void)
{
	struct thread_slot **link = &free_slots;

	while (own_slot && *link && *link != own_slot)
		link = &(*link)->next_free;
	if (!own_slot || !*link)
		link = slot_count >= SEPARATE_THREADS ? &free_slots : NULL;
	if (!link || !*link)
		return NULL;

	struct thread_slot *slot = *link;

	*link = slot->next_free;
	slot->counters.record->threads += !own_slot;
	slot->is_free = false;
	if (slot != own_slot) {
		slot->counters.record->tid = 0;
		slot->name = (struct thread_name){ "" };
	}
	return slot;
}

static struct thread_slot *add_slot(void)
{
	struct thread_record record = { .tid = (uint32_t)syscall(SYS_gettid), .threads = 1 };
	struct thread_record *stored =
		counter_file_append(RECORD_THREAD, &record, sizeof(record), NULL, 0);
	size_t stream_size = thread_stream_hooks ? thread_stream_hooks->size : 0;
	struct thread_slot *slot = stored ? calloc(1, sizeof(*slot) + stream_size) : NULL;

	if (slot) {
		slot->next = slots;
		slot->counters.record = stored;
		slot->counters.stream = stream_size ? (struct stream *)slot->stream : NULL;
		slots = slot;
		slot_count++;
	}
	return slot;
}

struct thread_record *thread_record(void)
{
	if (thread_counters.record)
		return thread_counters.record;

	struct thread_slot *slot = take_free_slot();

	if (!slot && !(slot = add_slot()))
		return NULL;
	own_slot = slot;
	if (slot->counters.stream)
		thread_stream_hooks->thread_starts(slot->counters.stream);
	thread_counters = slot->counters;
	thread_counters.record->latest_tid = (uint32_t)syscall(SYS_gettid);
	note_own_name();
	if (!have_end_key)
		have_end_key = !pthread_key_create(&end_key, thread_ended);
	if (have_end_key)
		pthread_setspecific(end_key, slot);
	return thread_counters.record;
}

static struct counter_row *find_or_add_row(enum record_kind kind, const struct backend *backend,
					   unsigned function)
{
	unsigned place = kind == RECORD_TRAFFIC ? backend->call_count + function : function;
	struct counter_row ***rows = &thread_counters.call_rows[backend->index];

	if (!thread_record())
		return NULL;
	if (!*rows) {
		*rows = calloc(2 * (size_t)backend->call_count, sizeof(struct counter_row *));
		own_slot->counters = thread_counters;
	}
	if (!*rows)
		return NULL;
	if ((*rows)[place])
		return (*rows)[place];

	struct counter_row row = {
		.backend = name_offset(name_intern_api(backend->name)),
		.name = name_offset(name_intern_api(backend->functions[function].name)),
		.thread = counter_file_offset(thread_counters.record),
		.min = UINT64_MAX,
	};

	if (row.backend && row.name)
		(*rows)[place] = kind == RECORD_TRAFFIC
					 ? counter_file_append(kind, &row, sizeof(row), NULL, 0)
					 : row_append_for_times(kind, &row, NULL, 0);
	/* A thread is often named after its first call, and a killed process has no later chance.
	 */
	if ((*rows)[place])
		note_own_name();
	return (*rows)[place];
}

static struct counter_row *add_row(enum record_kind kind, const struct backend *backend,
				   unsigned function)
{
	int saved_errno = errno;

	tracer_lock();

	struct counter_row *row = find_or_add_row(kind, backend, function);

	tracer_unlock();
	if (!row)
		counter_file_count_loss();
	errno = saved_errno;
	return row;
}

struct counter_row *thread_add_call_row(const struct backend *backend, unsigned function)
{
	return add_row(RECORD_CALLS, backend, function);
}

struct counter_row *thread_add_traffic_row(const struct backend *backend, unsigned function)
{
	return add_row(RECORD_TRAFFIC, backend, function);
}

void threads_note_names(void)
{
	if (tracer_lock_is_mine())
		return;
	tracer_lock();
	for (struct thread_slot *slot = slots; slot; slot = slot->next)
		if (slot == own_slot && thread_counters.record)
			note_own_name();
		else if (!slot->is_free && needs_name(slot))
			thread_name_note_other(&slot->name, slot->counters.record->latest_tid);
	tracer_unlock();
}

static void reset_in_child(void)
{
	for (struct thread_slot *next; slots; slots = next) {
		next = slots->next;
		if (slots->counters.stream)
			thread_stream_hooks->in_child(slots->counters.stream);
		fork_abandon(slots);
	}
	thread_counters = (struct thread_counters){ 0 };
	own_slot = free_slots = NULL;
	slot_count = 0;
}
RESET_AFTER_FORK(reset_in_child);
