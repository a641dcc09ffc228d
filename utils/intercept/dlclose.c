/* Keeps a runtime loaded while commands are pending on it, and forgets one that has gone. */
#include <dlfcn.h>
#include <errno.h>
#include <stddef.h>

#include "utils/base/lock.h"
#include "utils/intercept/linked.h"
#include "utils/intercept/rebinding.h"
#include "utils/intercept/runtime.h"
#include "utils/stacks/stacks.h"

/* Its functions may be spread over a few objects, when another library interposes some. */
static void hold(struct runtime *runtime, void *handles[MAX_HELD_OBJECTS])
{
	struct object held[MAX_HELD_OBJECTS];
	unsigned count = 0;

	for (unsigned i = 0; i < runtime->backend->function_count && count < MAX_HELD_OBJECTS;
	     i++) {
		const void *real = runtime->functions[i].real;
		bool is_held = false;

		for (unsigned j = 0; j < count; j++)
			is_held |= object_contains(&held[j], real);
		if (!is_held && object_at(real, &held[count])) {
			handles[count] = object_open(&held[count]);
			count++;
		}
	}
}

static void hold_if_in_use(struct runtime *runtime)
{
	void *handles[MAX_HELD_OBJECTS] = { NULL };

	tracer_lock();

	bool in_use = runtime->users;
	bool is_held = runtime->held_objects[0];

	tracer_unlock();
	if (in_use == is_held)
		return;
	if (in_use)
		hold(runtime, handles);
	tracer_lock();
	for (unsigned i = 0; i < MAX_HELD_OBJECTS; i++) {
		void *previous = runtime->held_objects[i];

		runtime->held_objects[i] = handles[i];
		handles[i] = previous;
	}
	tracer_unlock();
	for (unsigned i = 0; i < MAX_HELD_OBJECTS; i++)
		if (handles[i])
			libc_dlclose(handles[i]);
}

static void unbind_unloaded(struct binding *bindings, size_t count)
{
	struct object loaded = { 0 };

	for (struct binding *binding = bindings; binding < bindings + count; binding++)
		if (binding->real && !object_contains(&loaded, binding->real) &&
		    !object_at(binding->real, &loaded))
			binding->real = NULL;
}

static void forget_unloaded(void)
{
	struct object object;

	tracer_lock();
	for (struct runtime *runtime = runtimes_first(); runtime; runtime = runtime->next) {
		unbind_unloaded(runtime->functions, runtime->backend->function_count);
		if (!object_at(runtime->address, &object))
			runtime->address = NULL;
	}
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		if (backends[i] && backends[i]->enabled)
			unbind_unloaded((struct binding *)backends[i]->bound,
					(size_t)backends[i]->function_count * BOUND_WRAPPERS);
	linked_forget_unloaded();
	tracer_unlock();
}

EXPORTED int dlclose(void *handle)
{
	int saved_errno = errno;
	__typeof__(&dlclose) next = (__typeof__(&dlclose))next_definition("dlclose");
	uint64_t unloads = objects_unloaded();

	for (struct runtime *runtime = runtimes_first(); runtime; runtime = runtime->next)
		hold_if_in_use(runtime);
	errno = saved_errno;

	int result = next(handle);

	if (objects_unloaded() == unloads)
		return result;
	loads_note_unloading();
	if (runtimes_first()) {
		forget_unloaded();
		stacks_note_unloading();
	}
	return result;
}
