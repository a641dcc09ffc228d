#include "utils/intercept/fork_handlers.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "utils/base/compiler.h"
#include "utils/base/objects.h"

typedef void handler(void);

/* What pthread_atfork() calls. */
EXPORTED int register_atfork(handler *prepare, handler *parent, handler *child,
			     void *library) __asm__("__register_atfork");

/* Each registration is followed by one of ours, so one of ours runs first before a fork and last
 * after it. This counts those that have run, to tell which that is.
 */
static THREAD_LOCAL unsigned open_handlers;

static void outer_before_fork(void)
{
	if (!open_handlers++)
		at_start_of_fork();
}

static void outer_in_parent(void)
{
	open_handlers--;
}

static void outer_in_child(void)
{
	if (!--open_handlers)
		at_end_of_fork_in_child();
}

static bool allocator_has_started;

/* Once the allocator has started it has registered, and dladdr()'s lock need not be waited for. */
static UNSANITIZED bool may_be_allocators(handler *function)
{
	Dl_info own;
	Dl_info allocator;

	return !__atomic_load_n(&allocator_has_started, __ATOMIC_RELAXED) &&
	       dladdr((const void *)function, &own) && dladdr((const void *)malloc, &allocator) &&
	       own.dli_fbase == allocator.dli_fbase;
}

/*
 * A traced call may allocate, perhaps under a lock that a library's handler takes. So that handler
 * must run before the allocator's, which means that the allocator must register first. Some, such
 * as jemalloc, register at their first allocation.
 */
static UNSANITIZED void start_allocator(void)
{
	static bool is_starting;

	if (!__atomic_exchange_n(&is_starting, true, __ATOMIC_RELAXED)) {
		void *volatile memory = malloc(1);

		free(memory);
		__atomic_store_n(&allocator_has_started, true, __ATOMIC_RELAXED);
	}
}

/* An allocator or a sanitizer may call this while it starts, long before our constructor. */
UNSANITIZED int register_atfork(handler *prepare, handler *parent, handler *child, void *library)
{
	static bool has_ours;
	static bool has_allocators;
	__typeof__(&register_atfork) next = next_definition("__register_atfork");

	if (!__atomic_exchange_n(&has_ours, true, __ATOMIC_RELAXED))
		next(before_fork, after_fork_in_parent, after_fork_in_child, NULL);

	bool is_allocators = prepare && may_be_allocators(prepare);

	if (prepare && !is_allocators)
		start_allocator();

	int error = next(prepare, parent, child, library);

	if (error)
		return error;
	/* Under the other's library, so that these go when that is unloaded. */
	if (is_allocators && !__atomic_exchange_n(&has_allocators, true, __ATOMIC_RELAXED))
		next(before_allocator_locks, NULL, NULL, library);
	next(outer_before_fork, outer_in_parent, outer_in_child, library);
	return 0;
}

void fork_handlers_register(void)
{
	register_atfork(NULL, NULL, NULL, NULL);
}
