#include "utils/lttng/add_on.h"

#include <lttng/ust-fork.h>

#include "generated/backend_list.h"
#include "utils/base/compiler.h"
#include "utils/format/packets.h"

/* Generated from each schema. */
#define DECLARE(name, title, level, api) \
	bool lttng_emit_##api(const struct lttng_record *record, unsigned id);
DECLARE(, , , tracer)
FOR_EACH_BACKEND(DECLARE)

/* The tracer's lock is held from before a fork until after it. */
static sigset_t signals_before_fork;

static bool emit(const struct lttng_record *record)
{
#define EMITTER(name, title, level, api) lttng_emit_##api,
	static bool (*const emitters[])(const struct lttng_record *, unsigned) = {
		lttng_emit_tracer,
		FOR_EACH_BACKEND(EMITTER)
	};

	return emitters[record->id >> BACKEND_EVENT_SHIFT](
		record, record->id & ((1 << BACKEND_EVENT_SHIFT) - 1));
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

EXPORTED const struct lttng_add_on thapi_lttng_add_on = { emit, before_fork, after_fork_in_parent,
							  after_fork_in_child };
