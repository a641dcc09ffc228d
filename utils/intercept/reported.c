#include "utils/intercept/reported.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "utils/base/forks.h"
#include "utils/intercept/backend.h"
#include "utils/record/loss.h"

#define MAX_DEPTH 64

/* What a wrapper would have in its frame. A thread keeps one for each depth that it has reached. */
struct open_call {
	struct open_call *outer, *inner;
	unsigned depth;
	unsigned argument_count;
	struct binding binding;
	struct wrapper wrapper;
	uint64_t words[MAX_REPORTED_ARGUMENTS + EXTRA_WORDS];
};

static THREAD_LOCAL struct {
	struct open_call *outermost; /* open or not */
	struct open_call *innermost; /* that is open */
	unsigned without_room;	     /* calls inside that one */
} calls;

static pthread_key_t end_key;
static bool have_end_key;

static void thread_ended(UNUSED void *unused)
{
	for (struct open_call *inner; calls.outermost; calls.outermost = inner) {
		inner = calls.outermost->inner;
		free(calls.outermost);
	}
	calls.innermost = NULL;
}

static void make_end_key(void)
{
	have_end_key = !pthread_key_create(&end_key, thread_ended);
}

static NOT_INLINE struct open_call *add_depth(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct open_call *outer = calls.innermost;
	unsigned depth = outer ? outer->depth + 1 : 0;
	int saved_errno = errno;
	struct open_call *added =
		depth < MAX_DEPTH && !calls.without_room ? calloc(1, sizeof(*added)) : NULL;

	if (added) {
		added->outer = outer;
		added->depth = depth;
		*(outer ? &outer->inner : &calls.outermost) = added;
		pthread_once(&once, make_end_key);
		if (have_end_key)
			pthread_setspecific(end_key, added);
	} else if (depth < MAX_DEPTH) {
		calls.without_room++;
		loss_count(LOSS_MEMORY, 0);
	} else if (!calls.without_room++) {
		name_remark_on_limit("calls that are nested more than %d deep were not recorded",
				     MAX_DEPTH);
	}
	errno = saved_errno;
	return added;
}

bool reported_start(struct backend *backend)
{
	int saved_errno = errno;

	backend_start(backend);
	errno = saved_errno;
	return backend->enabled;
}

void reported_begin(struct backend *backend, unsigned function, const uint64_t *arguments,
		    unsigned count)
{
	struct open_call *open = calls.innermost ? calls.innermost->inner : calls.outermost;

	if (unlikely(!open) && !(open = add_depth()))
		return;
	calls.innermost = open;
	open->binding = (struct binding){ NULL, backend->reporter, function };

	struct wrapper *wrapper = &open->wrapper;

	wrapper->call = (struct call){ .binding = &open->binding };
	wrapper->backend = backend;
	if (likely(backend->path == PATH_TALLY)) {
		struct counter_row *row = wrapper_row(backend->index, function);

		if (likely(row && toggle_read() == TOGGLE_RECORDS)) {
			wrapper->call.kept = wrapper->is_only_counted = true;
			wrapper->call.start_ticks = clock_cycles();
			wrapper->watch = stopwatch_start(row, wrapper->call.start_ticks);
			return;
		}
	}
	if (!backend->enabled)
		return;
	open->argument_count = count;
	for (unsigned i = 0; i < count; i++)
		open->words[i] = arguments[i];
	wrapper_decide(wrapper, backend);
	wrapper_begin(wrapper, open->words);
}

/* Their ends were not reported, as when an exception passed. The trace's reader sees that too. */
static NOT_INLINE struct open_call *give_up_calls_inside(const struct backend *backend,
							 unsigned function)
{
	struct open_call *open = calls.innermost;

	while (open && (open->binding.function != function || open->wrapper.backend != backend))
		open = open->outer;
	for (const struct open_call *left = calls.innermost; open && left != open;
	     left = left->outer)
		if (left->wrapper.call.kept && left->wrapper.watch.row)
			left->wrapper.watch.thread->current_call = left->wrapper.watch.outer_call;
	return open;
}

static ALWAYS_INLINE const struct call *end(const struct backend *backend, unsigned function,
					    uint64_t result, bool failed)
{
	struct open_call *open = calls.innermost;

	if (unlikely(calls.without_room)) {
		calls.without_room--;
		return NULL;
	}
	if (unlikely(!open || open->binding.function != function ||
		     open->wrapper.backend != backend) &&
	    !(open = give_up_calls_inside(backend, function)))
		return NULL;

	struct wrapper *wrapper = &open->wrapper;
	struct call *call = &wrapper->call;

	/* A thread's late destructor finds its counters given up. */
	if (unlikely(!thread_counters.record))
		call->kept = false;
	if (likely(call->kept && wrapper->is_only_counted)) {
		call->end_ticks = clock_cycles();
		stopwatch_stop(wrapper->watch, backend, call->start_ticks, call->end_ticks, failed,
			       (int64_t)result);
	} else if (call->kept) {
		uint64_t *outcome = open->words + open->argument_count;

		outcome[WORD_RESULT] = result;
		outcome[WORD_FAILED] = failed;
		wrapper_end(wrapper, open->words, backend->functions[function].returns, failed,
			    (int64_t)result);
	}
	calls.innermost = open->outer;
	return call;
}

const struct call *reported_end(const struct backend *backend, unsigned function, uint64_t result)
{
	return end(backend, function, result, false);
}

void reported_fail(const struct backend *backend, unsigned function, int status)
{
	end(backend, function, (uint64_t)status, true);
}

/* The open calls go on unrecorded. */
static void reset_in_child(void)
{
	for (struct open_call *open = calls.innermost; open; open = open->outer)
		open->wrapper.call.kept = false;
}
RESET_AFTER_FORK(reset_in_child);
