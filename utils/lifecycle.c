/* What the tracer does when the process starts, forks and exits. */
#include <errno.h>
#include <stdlib.h>

#include "utils/base/forks.h"
#include "utils/base/lock.h"
#include "utils/base/thread_exit.h"
#include "utils/device/drain.h"
#include "utils/intercept/fork_handlers.h"
#include "utils/intercept/rebinding.h"
#include "utils/intercept/symbol_versions.h"
#include "utils/record/access.h"
#include "utils/record/counter_file.h"
#include "utils/record/guard.h"
#include "utils/record/session.h"
#include "utils/record/thread.h"
#include "utils/sinks/lttng/transport.h"
#include "utils/sinks/subscribers/plugins.h"
#include "utils/stacks/gate.h"

static bool announces;
/* The add-on, while this thread holds LTTng's locks for a fork. */
static THREAD_LOCAL const struct lttng_add_on *locked_lttng;

static void announce(void)
{
	if (!announces)
		return;
	tracer_lock();
	counter_file_make();
	tracer_unlock();
}

void at_start_of_fork(void)
{
	if (lttng)
		lttng->at_start_of_fork();
}

static void lock_lttng(void)
{
	if (!locked_lttng && (locked_lttng = lttng))
		locked_lttng->before_fork();
}

/* LTTng's threads allocate while they hold its locks, and those are waited for without a limit. */
void before_allocator_locks(void)
{
	lock_lttng();
}

/* Otherwise our locks come first: a thread that holds one may be waiting for one of LTTng's. */
void before_fork(void)
{
	fork_take_locks();
	gate_before_fork();
	lock_lttng();
}

void after_fork_in_parent(void)
{
	if (locked_lttng)
		locked_lttng->after_fork_in_parent();
	locked_lttng = NULL;
	gate_after_fork(false);
	fork_drop_locks(false);
}

void after_fork_in_child(void)
{
	int saved_errno = errno;

	gate_after_fork(true);
	fork_drop_locks(true);
	errno = saved_errno;
}

void at_end_of_fork_in_child(void)
{
	int saved_errno = errno;

	if (locked_lttng)
		locked_lttng->after_fork_in_child();
	locked_lttng = NULL;
	announce();
	errno = saved_errno;
}

/*
 * exit() runs its thread's destructors before any exit handler. That is the last moment at which
 * all of a runtime is alive, with the parts that it loaded late, such as its compiler.
 */
static void main_thread_exits(UNUSED void *unused)
{
	guard_check_at_end();
	drain();
	guard_abandon_interrupted_calls();
}

__attribute__((constructor)) static void process_starts(void)
{
	int saved_errno = errno;

	loads_start();
	session_join_quietly();
	access_prepare();
	fork_handlers_register();
	at_thread_exit(main_thread_exits);
	announces = secure_getenv(ANNOUNCE_VARIABLE) && session_join();
	announce();
	plugins_load();
	errno = saved_errno;
}

__attribute__((destructor)) static void process_exits(void)
{
	drain_for_the_last_time();
	plugins_finish();
	symbol_versions_note_foreign();
	threads_note_names();
	access_note_exit();
	counter_file_note_exit();
}
