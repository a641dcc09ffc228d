/* Gives the application's ordinary events timestamps, unseen,
 * and reads them before it is too late. */
#include <stdlib.h>

#include "backends/ze/lists.h"
#include "utils/base/checked_copy.h"
#include "utils/base/handle_map.h"

#define NEEDED_FLAGS (ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP)
/* ZE_EVENT_POOL_FLAG_KERNEL_MAPPED_TIMESTAMP, which older headers lack. */
#define MAPPED_TIMESTAMP_FLAG 8
/* Likewise ZE_EVENT_COUNTER_BASED_FLAG_IPC, _DEVICE_TIMESTAMP and _HOST_TIMESTAMP. */
#define COUNTER_SHARED 8
#define COUNTER_TIMES 16
#define COUNTER_HOST_TIMES 32

struct ze_pool {
	struct ze_context *context;
	enum ze_event_kind kind;
	ze_event_pool_flags_t added_flags;
	size_t event_count;
};

static struct handle_map pools;
static struct handle_map events;

/*
 * Only ordinary pools can have them, and in-order lists are timed without. Where a program has only
 * those, its events stay as it made them, and so keep the meaning that Intel's driver gives them
 * there: each signal is a new one.
 */
static bool needs_timestamps(const struct ze_context *context, const ze_event_pool_desc_t *asked)
{
	return context && !asked->pNext && !(asked->flags & ~NEEDED_FLAGS) &&
	       (context->has_unordered_list || !context->has_converting_list);
}

static enum ze_event_kind kind_in(const ze_event_pool_desc_t *asked, ze_event_pool_flags_t flags)
{
	bool is_mapped = flags & MAPPED_TIMESTAMP_FLAG;

	if (asked->pNext)
		return is_mapped ? EVENT_IRREPLACEABLE : EVENT_COUNTER_BASED;
	if (!is_mapped && !(flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP))
		return EVENT_PLAIN;
	/* Another process may read its times, or reset it while we do. */
	if (flags & ZE_EVENT_POOL_FLAG_IPC)
		return EVENT_IRREPLACEABLE;
	if (!(flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE))
		return is_mapped ? EVENT_IRREPLACEABLE : EVENT_PLAIN;
	return asked->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP ? EVENT_CONVERTIBLE
								  : EVENT_TIMESTAMPED;
}

ze_result_t ze_create_pool(const struct call *call, ze_context_handle_t context,
			   const ze_event_pool_desc_t *description, uint32_t device_count,
			   ze_device_handle_t *devices, ze_event_pool_handle_t *handle)
{
	__typeof__(&zeEventPoolCreate) create = REAL(call->binding, zeEventPoolCreate);
	ze_event_pool_desc_t asked;

	if (!session->device_timing || !checked_copy(&asked, description, sizeof(asked)))
		return create(context, description, device_count, devices, handle);

	ze_event_pool_desc_t made = asked;

	ze_lock();

	struct ze_context *owner = ze_context(call->binding->runtime, context);

	if (needs_timestamps(owner, &asked))
		made.flags |= NEEDED_FLAGS;
	ze_unlock();

	ze_result_t status = create(context, &made, device_count, devices, handle);

	if (status && made.flags != asked.flags) {
		made = asked;
		status = create(context, description, device_count, devices, handle);
	}
	if (status)
		return status;
	ze_lock();

	struct ze_pool *pool = handle_map_get_or_make(&pools, (uintptr_t)*handle, sizeof(*pool));

	if (pool)
		*pool = (struct ze_pool){ owner, kind_in(&asked, made.flags),
					  made.flags & ~asked.flags, 0 };
	ze_unlock();
	return status;
}

void ze_hide_pool_flags(ze_event_pool_handle_t handle, ze_event_pool_flags_t *flags)
{
	const struct ze_pool *pool = handle_map_get(&pools, (uintptr_t)handle);

	if (pool)
		*flags &= ~pool->added_flags;
}

struct ze_event *ze_known_event(ze_event_handle_t handle)
{
	return handle_map_get(&events, (uintptr_t)handle);
}

struct ze_event *ze_application_event(ze_event_handle_t handle)
{
	struct ze_event *event = handle_map_get_or_make(&events, (uintptr_t)handle, sizeof(*event));

	if (event && !event->references) {
		event->references = 1;
		event->handle = handle;
	}
	return event;
}

struct ze_event *ze_event_if_read(const struct ze_list *list, struct ze_event *event)
{
	/* In any other list the driver turns the conversion off by itself. */
	if (event->kind == EVENT_CONVERTIBLE && !ze_list_converts_events(list)) {
		event->kind = EVENT_TIMESTAMPED;
		event->is_armed = event->is_ambiguous = event->needs_reset;
	}
	if (event->kind != EVENT_TIMESTAMPED)
		return NULL;
	ze_event_assign(&event->substitute, NULL);
	return event;
}

static void read_for_the_last_time(struct ze_event *event)
{
	ze_event_try_read(event);
	ze_event_drop_timing(event);
	ze_event_drop_links(event);
	event->is_armed = event->is_ambiguous = false;
	event->handle = NULL;
}

void ze_event_ends(ze_event_handle_t handle, bool is_alive)
{
	struct ze_event *event = handle_map_remove(&events, (uintptr_t)handle);
	struct ze_pool *pool = event ? handle_map_get(&pools, (uintptr_t)event->pool) : NULL;

	if (!event)
		return;
	if (pool)
		pool->event_count--;
	if (!is_alive)
		event->handle = NULL;
	read_for_the_last_time(event);
	ze_event_release(event);
}

static ze_event_pool_handle_t ending_pool;

static void end_with_pool(void *data)
{
	struct ze_event *event = data;

	if (event->pool == ending_pool)
		read_for_the_last_time(event);
}

/* The specification has its events destroyed first, but programs get away without. */
void ze_pool_ends(ze_event_pool_handle_t handle)
{
	struct ze_pool *pool = handle_map_remove(&pools, (uintptr_t)handle);

	ending_pool = handle;
	if (pool && pool->event_count)
		handle_map_each(&events, end_with_pool);
	free(pool);
}

void ze_event_created(ze_event_pool_handle_t pool_handle, const ze_event_handle_t *handle)
{
	ze_event_ends(*handle, false);

	struct ze_pool *pool = handle_map_get(&pools, (uintptr_t)pool_handle);
	struct ze_event *event = ze_application_event(*handle);

	/* A pool that we do not know was opened from another process. */
	if (event)
		event->kind = EVENT_PLAIN;
	if (event && pool && pool->context) {
		event->kind = pool->kind;
		event->pool = pool_handle;
		event->context = pool->context;
		event->generation = pool->context->generation;
		pool->event_count++;
	}
}

void ze_counter_event_created(const void *description, const ze_event_handle_t *handle)
{
	/* NULL means the defaults. An extension may give the event a counter of the program's. */
	struct ze_flags_description asked =
		description ? *(const struct ze_flags_description *)description
			    : (struct ze_flags_description){ 0 };

	ze_event_ends(*handle, false);

	struct ze_event *event = ze_application_event(*handle);

	if (event && !asked.base.pNext && !(asked.flags & COUNTER_HOST_TIMES) &&
	    !(asked.flags & COUNTER_SHARED && asked.flags & COUNTER_TIMES))
		event->kind = EVENT_COUNTER_BASED;
}

void ze_host_resets(ze_event_handle_t handle)
{
	struct ze_event *event = ze_known_event(handle);

	ze_sequence++;
	/* A command that has not finished will signal it after the reset. */
	if (event && (ze_event_try_read(event) || !event->timing)) {
		event->is_armed = event->is_ambiguous = event->needs_reset = false;
		event->seen = (struct interval){ 0, 0 };
		ze_event_assign(&event->after, NULL);
	}
}

void ze_host_signals(ze_event_handle_t handle)
{
	struct ze_event *event = ze_known_event(handle);

	ze_sequence++;
	if (event)
		ze_event_assign(&event->substitute, NULL);
	if (event && event->kind == EVENT_TIMESTAMPED) {
		ze_event_try_read(event);
		ze_event_arm(event, NULL, NULL);
	}
}
