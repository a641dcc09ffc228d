#include "utils/sinks/lttng/add_on.h"

#include <lttng/ust-fork.h>
#include <lttng/ust-thread.h>

static __thread sigset_t signals_before_fork;

/* A thread's first use of these libraries' variables allocates, which it soon may not. */
static void at_start_of_fork(void)
{
	lttng_ust_init_thread();
	sigemptyset(&signals_before_fork);
}

static void before_fork(void)
{
	lttng_ust_before_fork(&signals_before_fork);
}

static void after_fork_in_parent(void)
{
	lttng_ust_after_fork_parent(&signals_before_fork);
}

static void after_fork_in_child(void)
{
	lttng_ust_after_fork_child(&signals_before_fork);
}

EXPORTED const struct lttng_add_on thapi_lttng_add_on = { at_start_of_fork, before_fork,
							  after_fork_in_parent,
							  after_fork_in_child };
