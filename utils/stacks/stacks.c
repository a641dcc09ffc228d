#include "utils/stacks/stacks.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "utils/base/add_on.h"
#include "utils/base/checked_copy.h"
#include "utils/base/forks.h"
#include "utils/base/handle_map.h"
#include "utils/base/lock.h"
#include "utils/format/stacks.h"
#include "utils/record/counter_file.h"
#include "utils/record/names.h"
#include "utils/record/session.h"
#include "utils/sinks/events/tracer_events.h"
#include "utils/stacks/code_files.h"
#include "utils/stacks/gate.h"
#include "utils/stacks/mixed_stack.h"
#include "utils/stacks/python/frames.h"
#include "utils/stacks/unwinder.h"

/* Past either, new stacks count as one. */
#define MAX_STACK_BYTES (16u << 20)
#define MAX_CALLERS (1u << 17)
/* Past this, the known stacks are forgotten. Many can lead to one record, where Python runs one
 * line in different ways. */
#define MAX_KNOWN_BYTES (32u << 20)
/* In place of a record's offset. */
#define TAKE_AGAIN UINT32_MAX

struct taken_stack {
	void *const *addresses;
	unsigned count;
	const struct interpreter *interpreter;
	uint64_t fingerprint; /* of its Python frames, or 0 */
};

/* A stack's addresses in this process, as long as its libraries stay where they are. */
struct known_stack {
	struct known_stack *same_key;
	uint64_t fingerprint;
	uint32_t stack;
	unsigned count;
	void *addresses[];
};

THREAD_LOCAL uint32_t stack_of_ended_call;

static const struct unwinder *unwinder;
/* What libunwind has learnt of an address may no longer hold, and its fast unwinder has a cache
 * that cannot be cleared. */
static bool cache_is_stale;
static uint32_t generation;

/* Under the tracer's lock. */
static struct handle_map known_stacks;
static struct handle_map records; /* by id */
static struct handle_map callers; /* by stack and row */
static size_t stack_bytes;
static size_t known_bytes;

void stacks_start(void)
{
	if (!session_takes_stacks || __atomic_load_n(&unwinder, __ATOMIC_ACQUIRE))
		return;

	int saved_errno = errno;
	const struct unwinder *found = add_on_find(UNWINDER_FILE, "thapi_unwinder");

	if (found) {
		found->start(checked_copy);
		interpreters_start();
		__atomic_store_n(&unwinder, found, __ATOMIC_RELEASE);
	} else {
		name_remark("a process has no call stacks: %s", dlerror());
	}
	errno = saved_errno;
}

static uint32_t record_of(uint64_t id, const struct stored_frame *frames, unsigned count)
{
	const struct stack_record record = { .count = count, .id = id };
	void *stored = handle_map_get(&records, id);

	if (!stored && (stored = counter_file_append(RECORD_STACK, &record, sizeof(record), frames,
						     count * sizeof(*frames)))) {
		handle_map_put(&records, id, stored);
		stack_bytes += count * sizeof(*frames) + RECORD_UNIT;
	}
	return stored ? counter_file_offset(stored) : 0;
}

static uint32_t other_stacks(void)
{
	return record_of(OTHER_STACKS_ID, NULL, 0);
}

static void free_chain(void *first)
{
	for (struct known_stack *known_stack = first, *next; known_stack; known_stack = next) {
		next = known_stack->same_key;
		free(known_stack);
	}
}

static void forget_known_stacks(void)
{
	handle_map_each(&known_stacks, free_chain);
	handle_map_clear(&known_stacks);
	known_bytes = 0;
}

/* Takes over `known`, and returns NULL, unless there is no memory. */
static struct known_stack *remember(uintptr_t key, struct known_stack *known)
{
	if (known_bytes > MAX_KNOWN_BYTES)
		forget_known_stacks();
	known->same_key = handle_map_get(&known_stacks, key);
	known_bytes += sizeof(*known) + known->count * sizeof(void *);
	return handle_map_put(&known_stacks, key, known) ? NULL : known;
}

static NOT_INLINE uint32_t add_known_stack(uintptr_t key, const struct taken_stack *taken)
{
	struct stored_frame *frames = malloc(STACK_MAX_DEPTH * sizeof(*frames));
	struct known_stack *known = malloc(sizeof(*known) + taken->count * sizeof(void *));
	uint64_t id = 0;
	unsigned count = 0;

	if (frames && known && taken->fingerprint)
		count = mixed_stack_take(unwinder, taken->interpreter, frames, &id);
	else if (frames && known && code_files_locate(taken->addresses, taken->count, frames, &id))
		count = taken->count;

	/* An interpreter that was opened late is found when its file is first located. */
	bool lacks_python = !taken->interpreter && interpreter_under(taken->addresses, count);

	tracer_lock();

	uint32_t stack = lacks_python ? TAKE_AGAIN
			 : count      ? record_of(id, frames, count)
				      : other_stacks();

	if (!lacks_python && count && stack) {
		*known = (struct known_stack){ NULL, taken->fingerprint, stack, taken->count };
		memcpy(known->addresses, taken->addresses, taken->count * sizeof(void *));
		known = remember(key, known);
	}
	tracer_unlock();
	free(known);
	free(frames);
	return stack;
}

static bool is_same(const struct known_stack *known, const struct taken_stack *taken)
{
	return known->count == taken->count && known->fingerprint == taken->fingerprint &&
	       !memcmp(known->addresses, taken->addresses, taken->count * sizeof(void *));
}

static uint32_t find_or_add(const struct taken_stack *taken)
{
	uintptr_t key = taken->fingerprint;

	/* Not handle_map_key_of(), whose multiplications wait for each other. */
	for (unsigned i = 0; i < taken->count; i++)
		key = (key << 7 | key >> 57) + (uintptr_t)taken->addresses[i] * 0x9e3779b97f4a7c15;
	key |= 1;
	tracer_lock();

	const struct known_stack *known = taken->count ? handle_map_get(&known_stacks, key) : NULL;

	while (known && !is_same(known, taken))
		known = known->same_key;

	bool is_new = !known && taken->count && stack_bytes < MAX_STACK_BYTES;
	uint32_t stack = known ? known->stack : is_new ? 0 : other_stacks();

	tracer_unlock();
	return is_new ? add_known_stack(key, taken) : stack;
}

static NOT_INLINE uint32_t unwind_and_leave_gate(const struct unwinder *chosen)
{
	void *addresses[STACK_MAX_DEPTH];
	int count = (__atomic_load_n(&cache_is_stale, __ATOMIC_RELAXED)
			     ? chosen->unwind_uncached
			     : chosen->unwind_cached)(addresses, STACK_MAX_DEPTH);
	struct taken_stack taken = { .addresses = addresses,
				     .count = count > 0 ? (unsigned)count : 0 };
	uint32_t stack;

	gate_leave();
	do {
		taken.interpreter = interpreter_under(addresses, taken.count);
		taken.fingerprint = taken.interpreter ? python_fingerprint(taken.interpreter) : 0;
		stack = find_or_add(&taken);
	} while (stack == TAKE_AGAIN);
	return stack;
}

uint32_t stack_here(void)
{
	const struct unwinder *chosen = __atomic_load_n(&unwinder, __ATOMIC_ACQUIRE);

	if (!chosen)
		return 0;

	uint32_t stack = gate_enter() ? unwind_and_leave_gate(chosen)
				      : find_or_add(&(struct taken_stack){ 0 });

	if (!stack)
		counter_file_count_loss();
	return stack;
}

struct stack_reference stack_take(void)
{
	int saved_errno = errno;
	uint32_t stack = stack_here();

	if (stack && session_keeps_events)
		event_stack(stack);
	errno = saved_errno;
	return (struct stack_reference){ stack, generation };
}

static NOT_INLINE struct caller_record *add_caller(uint32_t stack, uint32_t row)
{
	int saved_errno = errno;
	const struct caller_record record = {
		.row = row, .stack = callers.count < MAX_CALLERS ? stack : other_stacks()
	};
	uintptr_t key = (uintptr_t)record.stack << 32 | row;
	struct caller_record *caller = handle_map_get(&callers, key);

	if (!caller && record.stack &&
	    (caller = counter_file_append(RECORD_CALLER, &record, sizeof(record), NULL, 0)))
		handle_map_put(&callers, key, caller);
	if (!caller)
		counter_file_count_loss();
	errno = saved_errno;
	return caller;
}

void stack_count(uint32_t stack, const struct counter_row *row, uint64_t time)
{
	struct caller_record *caller =
		handle_map_get(&callers, (uintptr_t)stack << 32 | counter_file_offset(row));

	if (likely(caller) || (caller = add_caller(stack, counter_file_offset(row)))) {
		caller->total += time;
		caller->calls++;
	}
}

void stack_count_call(struct stack_reference stack, const struct counter_row *row, uint64_t ticks)
{
	stack_of_ended_call = stack.generation == generation ? stack.offset : 0;
	if (!stack_of_ended_call || !row)
		return;
	tracer_lock();
	stack_count(stack.offset, row, ticks);
	tracer_unlock();
}

void stacks_note_unloading(void)
{
	const struct unwinder *chosen = __atomic_load_n(&unwinder, __ATOMIC_ACQUIRE);

	if (!chosen || !code_files_prune())
		return;
	__atomic_store_n(&cache_is_stale, true, __ATOMIC_RELAXED);
	chosen->forget();
	tracer_lock();
	forget_known_stacks();
	tracer_unlock();
}

static void reset_in_child(void)
{
	generation++;
	stack_of_ended_call = 0;
	stack_bytes = known_bytes = 0;
	fork_abandon_map(&known_stacks);
	fork_abandon_map(&records);
	fork_abandon_map(&callers);
}
RESET_AFTER_FORK(reset_in_child);
