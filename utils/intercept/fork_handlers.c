#include "utils/intercept/fork_handlers.h"

#include <stddef.h>

#include "utils/base/compiler.h"
#include "utils/base/objects.h"

typedef void handler(void);

/* What pthread_atfork() calls. */
EXPORTED int register_atfork(handler *prepare, handler *parent, handler *child,
			     void *library) __asm__("__register_atfork");

/* Each registration is followed by one of ours. They count themselves, to tell which is outermost.
 */
static THREAD_LOCAL unsigned followers;

static void count_follower(void)
{
	if (!followers++)
		at_start_of_fork();
}

static void follow_in_parent(void)
{
	followers--;
}

static void follow_in_child(void)
{
	if (!--followers)
		at_end_of_fork_in_child();
}

/* An allocator or a sanitizer may call this while it starts, long before our constructor. */
UNSANITIZED int register_atfork(handler *prepare, handler *parent, handler *child, void *library)
{
	static bool has_ours;
	__typeof__(&register_atfork) next = next_definition("__register_atfork");

	if (!__atomic_exchange_n(&has_ours, true, __ATOMIC_RELAXED))
		next(before_fork, after_fork_in_parent, after_fork_in_child, NULL);

	int error = next(prepare, parent, child, library);

	/* Under the other's library, so that it goes when that is unloaded. */
	if (!error)
		next(count_follower, follow_in_parent, follow_in_child, library);
	return error;
}

void fork_handlers_register(void)
{
	register_atfork(NULL, NULL, NULL, NULL);
}
