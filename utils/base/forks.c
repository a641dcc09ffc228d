#include "utils/base/forks.h"

#include <stddef.h>

#include "utils/base/lock.h"

/*
 * A thread may hold a lock of ours while it waits for an allocator whose handler has already run.
 * Then the fork goes on without that lock: our state is consistent wherever we allocate.
 */
#define MOST_NS_FOR_A_LOCK 250000000

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker defines these */
extern HIDDEN void (*const __start_fork_resets[])(void);
extern HIDDEN void (*const __stop_fork_resets[])(void);
/* NOLINTEND(bugprone-reserved-identifier) */

static struct fork_part *parts;
static THREAD_LOCAL struct fork_part *parts_at_fork;
/* A bit for each lock that was taken; the tracer's is the lowest. */
static THREAD_LOCAL unsigned taken;

void fork_add_part(struct fork_part *part)
{
	if (__atomic_load_n(&part->is_listed, __ATOMIC_RELAXED) ||
	    __atomic_exchange_n(&part->is_listed, true, __ATOMIC_RELAXED))
		return;
	part->next = __atomic_load_n(&parts, __ATOMIC_RELAXED);
	while (!__atomic_compare_exchange_n(&parts, &part->next, part, false, __ATOMIC_RELEASE,
					    __ATOMIC_RELAXED))
		;
}

void fork_abandon(void *memory)
{
	static void *volatile abandoned;

	if (!memory)
		return;
	*(void **)memory = abandoned;
	abandoned = memory;
}

void fork_abandon_map(struct handle_map *map)
{
	fork_abandon(map->entries);
	*map = (struct handle_map){ NULL, 0, 0 };
}

void fork_take_locks(void)
{
	unsigned bit = 1;

	taken = 0;
	parts_at_fork = __atomic_load_n(&parts, __ATOMIC_ACQUIRE);
	for (struct fork_part *part = parts_at_fork; part; part = part->next) {
		bit <<= 1;
		if (part->lock && lock_wait_at_most(part->lock, MOST_NS_FOR_A_LOCK))
			taken |= bit;
	}
	/* Counted as this thread's in any case, so the child's handler does not wait for it. */
	if (lock_depth++ || lock_wait_at_most(&lock_state, MOST_NS_FOR_A_LOCK))
		taken |= 1;
}

void fork_drop_locks(bool is_child)
{
	unsigned bit = 1;

	for (void (*const *reset)(void) = __start_fork_resets;
	     is_child && reset < __stop_fork_resets; reset++)
		(*reset)();
	for (struct fork_part *part = is_child ? parts : parts_at_fork; part; part = part->next) {
		bit <<= 1;
		if (is_child && part->in_child)
			part->in_child();
		if (part->lock && (is_child || taken & bit))
			lock_release(part->lock);
	}
	if (is_child || taken & 1)
		tracer_unlock();
	else
		lock_depth--;
}
