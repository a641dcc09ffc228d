#include "utils/device/drain.h"

#include <errno.h>
#include <stdlib.h>

#include "utils/base/clock.h"
#include "utils/device/pending.h"
#include "utils/record/guard.h"

#define DRAIN_NS 250000000
#define POLL_PAUSE_NS 500000

static bool exit_handler_is_set;
/* So that a command that can never start delays the exit once, not at each drain. */
static bool submitted_since_drain;
static bool runtimes_may_be_gone;
static const struct drain_source *other_source;

static void drain_from_exit_handler(void)
{
	__atomic_store_n(&exit_handler_is_set, false, __ATOMIC_RELAXED);
	drain();
}

/*
 * Exit handlers run newest first, so one that is set after a submission precedes the runtime's own
 * clean-up. It is set again if a later handler submits more.
 */
void drain_expect_work(void)
{
	if (!__atomic_load_n(&submitted_since_drain, __ATOMIC_RELAXED))
		__atomic_store_n(&submitted_since_drain, true, __ATOMIC_RELAXED);
	if (!__atomic_load_n(&exit_handler_is_set, __ATOMIC_RELAXED) &&
	    !__atomic_exchange_n(&exit_handler_is_set, true, __ATOMIC_RELAXED))
		atexit(drain_from_exit_handler);
}

void drain_set_source(const struct drain_source *source)
{
	__atomic_store_n(&other_source, source, __ATOMIC_RELEASE);
}

void drain_until(bool (*is_done)(void *data), void *data)
{
	uint64_t deadline = clock_monotonic_ns() + DRAIN_NS;

	while (!is_done(data) && clock_monotonic_ns() < deadline)
		nanosleep(&(struct timespec){ 0, POLL_PAUSE_NS }, NULL);
}

static bool collect_all(void *data)
{
	const struct drain_source *source = data;

	pending_collect_all(NULL);
	return (!source || source->collect()) && !pending_any();
}

void drain(void)
{
	const struct drain_source *source = __atomic_load_n(&other_source, __ATOMIC_ACQUIRE);

	if ((!pending_any() && !source) || runtimes_may_be_gone || guard_call_was_interrupted())
		return;

	int saved_errno = errno;

	if (__atomic_exchange_n(&submitted_since_drain, false, __ATOMIC_RELAXED)) {
		drain_until(collect_all, (void *)source);
		if (source)
			source->give_up();
	} else {
		pending_collect_all(NULL);
	}
	errno = saved_errno;
}

void drain_for_the_last_time(void)
{
	/* Only a fresh submission shows that the runtime has outlived the exit handlers. */
	if (__atomic_load_n(&submitted_since_drain, __ATOMIC_RELAXED))
		drain();
	runtimes_may_be_gone = true;
}
