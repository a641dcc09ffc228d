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

/*
 * A traced call may allocate, perhaps under a lock that a library's handler takes. So that handler
 * must run before the allocator's, which means that the allocator must register first. Some, such
 * as jemalloc, register at their first allocation. The allocator's own registration is passed over.
 */
static UNSANITIZED void start_allocator_before(const void *library)
{
	static bool has_started;
	Dl_info registering;
	Dl_info allocator;

	if (!__atomic_load_n(&has_started, __ATOMIC_RELAXED) && dladdr(library, &registering) &&
	    dladdr((const void *)malloc, &allocator) &&
	    registering.dli_fbase != allocator.dli_fbase &&
	    !__atomic_exchange_n(&has_started, true, __ATOMIC_RELAXED)) {
		void *volatile memory = malloc(1);

		free(memory);
	}
}

/* An allocator or a sanitizer may call this while it starts, long before our constructor. */
UNSANITIZED int register_atfork(handler *prepare, handler *parent, handler *child, void *library)
{
	static bool has_ours;
	__typeof__(&register_atfork) next = next_definition("__register_atfork");

	if (!__atomic_exchange_n(&has_ours, true, __ATOMIC_RELAXED))
		next(before_fork, after_fork_in_parent, after_fork_in_child, NULL);
	if (prepare)
		start_allocator_before(library);

	int error = next(prepare, parent, child, library);

	/* Under the other's library, so that it goes when that is unloaded. */
	if (!error)
		next(outer_before_fork, outer_in_parent, outer_in_child, library);
	return error;
}

void fork_handlers_register(void)
{
	register_atfork(NULL, NULL, NULL, NULL);
}
