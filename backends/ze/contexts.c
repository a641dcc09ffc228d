#include "backends/ze/contexts.h"

#include <stdlib.h>

#include "backends/ze/lists.h"
#include "utils/base/forks.h"
#include "utils/base/handle_map.h"

#define BLOCK_SIZE 256

struct ze_block {
	struct ze_block *next;
	ze_event_pool_handle_t pool;
	ze_kernel_timestamp_result_t *slots;
	unsigned count;
	ze_event_handle_t events[BLOCK_SIZE];
};

int ze_lock_state;
THREAD_LOCAL volatile unsigned ze_lock_depth;
static struct handle_map contexts;

static bool add_block(struct ze_context *context)
{
	const ze_event_pool_desc_t description = {
		.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
		.flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP,
		.count = BLOCK_SIZE,
	};
	struct ze_block *block = calloc(1, sizeof(*block));

	if (!block || ZE(context->runtime, zeEventPoolCreate)(context->handle, &description, 0,
							      NULL, &block->pool)) {
		free(block);
		return false;
	}
	block->next = context->blocks;
	context->blocks = block;
	runtime_count_users(context->runtime, 1);
	return true;
}

static void reclaim_signalled_events(struct ze_context *context)
{
	struct pool unsignalled = context->unsignalled_events;

	context->unsignalled_events = (struct pool){ 0 };
	for (struct ze_event *event; (event = pool_take(&unsignalled));) {
		ze_event_try_read(event);
		if (event->reusable_after)
			ze_event_try_read(event->reusable_after);
		ze_return_event(event);
	}
}

static NOT_INLINE struct ze_event *find_or_make_event(struct ze_context *context)
{
	if (!context->blocks || context->blocks->count == BLOCK_SIZE) {
		reclaim_signalled_events(context);
		if (context->idle_events.count)
			return pool_take(&context->idle_events);
		if (!add_block(context))
			return NULL;
	}

	struct ze_block *block = context->blocks;
	const ze_event_desc_t description = { .stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
					      .index = block->count,
					      .signal = ZE_EVENT_SCOPE_FLAG_HOST };
	struct ze_event *event = calloc(1, sizeof(*event));

	if (!event ||
	    ZE(context->runtime, zeEventCreate)(block->pool, &description, &event->handle)) {
		free(event);
		return NULL;
	}
	event->kind = EVENT_OWN;
	event->context = context;
	event->generation = context->generation;
	event->block = block;
	event->index = block->count;
	block->events[block->count++] = event->handle;
	return event;
}

/* The driver never converts an event once a list, even one that never runs, is to reset it. */
void ze_keep_ordinary(const struct ze_list *list, struct ze_event *event)
{
	struct ze_context *context = list->context;
	const ze_command_list_desc_t description = { .stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
						     .commandQueueGroupOrdinal = list->ordinal };

	if (likely(event->stays_ordinary) || !ze_list_converts_events(list))
		return;
	if (context->dummy_list &&
	    (context->dummy_device != list->device || ++context->dummy_appends % 1024 == 0)) {
		ZE(context->runtime, zeCommandListDestroy)(context->dummy_list);
		context->dummy_list = NULL;
	}
	context->dummy_device = list->device;
	if (context->dummy_list ||
	    !ZE(context->runtime, zeCommandListCreate)(context->handle, list->device->handle,
						       &description, &context->dummy_list))
		event->stays_ordinary = !ZE(context->runtime, zeCommandListAppendEventReset)(
			context->dummy_list, event->handle);
}

struct ze_event *ze_take_event(const struct ze_list *list)
{
	struct ze_event *event = pool_take(&list->context->idle_events);

	if (unlikely(!event) && !(event = find_or_make_event(list->context)))
		return NULL;
	event->references = 1;
	event->is_checkpoint = false;
	event->copied_times = NULL;
	event->appended_to = NULL;
	ze_keep_ordinary(list, event);
	return event;
}

void ze_return_event(struct ze_event *own)
{
	bool is_in_use = own->is_armed || (own->reusable_after && own->reusable_after->is_armed);

	/* Now, as a rule after a wait, and not when a submission needs it. */
	if (!is_in_use) {
		ze_event_drop_links(own);
		ze_event_reset_own(own);
	}
	pool_put(is_in_use ? &own->context->unsignalled_events : &own->context->idle_events,
		 &own->link);
}

ze_kernel_timestamp_result_t *ze_slot_of(struct ze_event *own)
{
	const ze_host_mem_alloc_desc_t description = {
		.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC
	};
	struct ze_block *block = own->block;
	size_t size = sizeof(*block->slots);
	void *memory;

	if (!block->slots &&
	    !ZE(own->context->runtime, zeMemAllocHost)(own->context->handle, &description,
						       BLOCK_SIZE * size, size, &memory))
		block->slots = memory;
	return block->slots ? &block->slots[own->index] : NULL;
}

/* Events of ours that something still refers to are freed when it releases them. */
static void forget(struct ze_context *context, bool is_in_child)
{
	void (*dispose)(void *memory) = is_in_child ? fork_abandon : free;

	context->generation++;
	context->dummy_list = NULL;
	for (struct ze_event *event; (event = pool_take(&context->idle_events)) ||
				     (event = pool_take(&context->unsignalled_events));
	     dispose(event))
		if (!is_in_child)
			ze_event_drop_links(event);
	for (struct ze_block *block; (block = context->blocks); dispose(block)) {
		context->blocks = block->next;
		runtime_count_users(context->runtime, -1);
	}
}

static void reset_context_in_child(void *context)
{
	forget(context, true);
	((struct ze_context *)context)->open_timings = 0;
}

static void reset_in_child(void)
{
	handle_map_each(&contexts, reset_context_in_child);
}

static bool drop_lock_if_held(void)
{
	return lock_drop_if_held(&ze_lock_state, &ze_lock_depth);
}

struct ze_context *ze_context(struct runtime *runtime, ze_context_handle_t handle)
{
	static struct fork_part part = { .lock = &ze_lock_state, .in_child = reset_in_child };
	struct ze_context *context =
		handle ? handle_map_get_or_make(&contexts, (uintptr_t)handle, sizeof(*context))
		       : NULL;

	fork_add_part(&part);
	leaving_set_cleanup(&ze_backend, drop_lock_if_held);
	if (context && !context->blocks) {
		context->handle = handle;
		context->runtime = runtime;
	}
	return context;
}

static void destroy_own_objects(const struct ze_context *context)
{
	struct runtime *runtime = context->runtime;

	if (context->dummy_list)
		ZE(runtime, zeCommandListDestroy)(context->dummy_list);
	for (const struct ze_block *block = context->blocks; block; block = block->next) {
		for (unsigned i = 0; i < block->count; i++)
			ZE(runtime, zeEventDestroy)(block->events[i]);
		ZE(runtime, zeEventPoolDestroy)(block->pool);
		if (block->slots)
			ZE(runtime, zeMemFree)(context->handle, block->slots);
	}
}

void ze_context_created(const struct call *call, ze_driver_handle_t driver)
{
	__typeof__(&zeDriverGetApiVersion) query =
		ZE(call->binding->runtime, zeDriverGetApiVersion);
	ze_api_version_t version;

	if (query && !query(driver, &version) && version > ZE_API_VERSION_CURRENT)
		name_remark(
			"the driver has Level Zero %u.%u and iprof's headers %u.%u; newer functions that the program links are not seen",
			ZE_MAJOR_VERSION(version), ZE_MINOR_VERSION(version),
			ZE_MAJOR_VERSION(ZE_API_VERSION_CURRENT),
			ZE_MINOR_VERSION(ZE_API_VERSION_CURRENT));
}

/* Where work is unfinished the device may yet write our events, so those stay. */
void ze_context_ends(ze_context_handle_t handle)
{
	pending_collect_all(&ze_backend);
	device_memory_end_context(&ze_backend, handle);
	ze_lock();

	struct ze_context *context = handle_map_get(&contexts, (uintptr_t)handle);

	if (context) {
		if (!context->open_timings)
			destroy_own_objects(context);
		forget(context, false);
		context->has_converting_list = context->has_unordered_list = false;
	}
	ze_unlock();
}
