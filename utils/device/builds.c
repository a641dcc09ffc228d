#include "utils/device/builds.h"

#include "generated/own_event_writers.h"
#include "utils/base/handle_map.h"
#include "utils/base/lock.h"
#include "utils/record/backend.h"
#include "utils/record/names.h"
#include "utils/sinks/events/tracer_events.h"
#include "utils/stacks/stacks.h"

/* An entry stays until its handle is given out again. The value is the hash itself. */
static struct handle_map programs;

uint64_t build_hash(uint64_t so_far, const void *data, size_t size)
{
	const uint64_t both[] = { so_far, handle_map_key_of(data, size) };

	return handle_map_key_of(both, sizeof(both));
}

uint64_t build_hash_text(uint64_t so_far, const char *text)
{
	return build_hash(so_far, text, text ? strlen(text) : 0);
}

void build_remember(const void *program, uint64_t hash)
{
	tracer_lock();
	if (hash)
		handle_map_put(&programs, (uintptr_t)program, (void *)(uintptr_t)hash);
	else
		handle_map_remove(&programs, (uintptr_t)program);
	tracer_unlock();
}

uint64_t build_recall(const void *program)
{
	tracer_lock();

	uint64_t hash = (uintptr_t)handle_map_get(&programs, (uintptr_t)program);

	tracer_unlock();
	return hash;
}

static void report(const struct ended_call *call, enum build_product product, const char *name,
		   uint64_t hash)
{
	uint32_t stack = session_takes_stacks ? stack_here() : 0;

	tracer_lock();

	char *event = EVENT_BEGIN(build, .backend = call->backend->name, .name = name,
				  .product = product, .hash = hash, .call_time = call->start_ticks,
				  .stack = stack_id_at(stack));

	if (event)
		stream_commit(event, call->end_ticks);
	tracer_unlock();
}

void build_report_program(const struct ended_call *call, uint64_t hash)
{
	report(call, BUILD_OF_PROGRAM, name_text(call->function), hash);
}

void build_report_kernel(const struct ended_call *call, const void *program, const char *name)
{
	uint64_t source = build_recall(program);

	report(call, BUILD_OF_KERNEL, name,
	       build_hash(source ? source : (uintptr_t)program, name, strlen(name)));
}
