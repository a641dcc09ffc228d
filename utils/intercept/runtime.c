#include "utils/intercept/runtime.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "utils/base/lock.h"
#include "utils/intercept/symbol_versions.h"

static struct runtime *runtimes;
static struct runtime global_runtimes[BACKEND_COUNT];

struct runtime *runtimes_first(void)
{
	return __atomic_load_n(&runtimes, __ATOMIC_ACQUIRE);
}

void runtime_count_users(struct runtime *runtime, int change)
{
	tracer_lock();
	runtime->users += change;
	tracer_unlock();
}

static void enlist(struct runtime *runtime, struct backend *backend, struct binding *functions)
{
	runtime->backend = backend;
	runtime->functions = functions;
	runtime->next = runtimes;
	__atomic_store_n(&runtimes, runtime, __ATOMIC_RELEASE);
}

static void *look_up(const struct backend *backend, void *handle, const char *name)
{
	void *found = libc_dlsym(handle, name);
	/* Volatile prevents a tail call: RTLD_NEXT must see a caller in this library. */
	void *volatile fitting = symbol_version_is_foreign(backend, found)
					 ? dlvsym(handle, name, backend->symbol_version)
					 : found;

	return fitting;
}

/*
 * All functions are looked up at once. One by one, a callback thread's first call would need the
 * dynamic linker's lock, which a constructor that waits for that callback holds.
 */
static void **look_up_all(const struct backend *backend, void *handle)
{
	void **found = calloc(backend->function_count, sizeof(*found));

	for (unsigned i = 0; found && i < backend->function_count; i++)
		if (backend->functions[i].exported)
			found[i] = look_up(backend, handle, backend->functions[i].name);
	return found;
}

/* Wrappers read `real` without the lock, so it is stored last. */
static void bind_all(struct runtime *runtime, void **found)
{
	for (unsigned i = 0; i < runtime->backend->function_count; i++) {
		struct binding *binding = &runtime->functions[i];

		if (binding->real || object_is_tracer(found[i]))
			continue;
		binding->runtime = runtime;
		binding->function = i % runtime->backend->call_count;
		__atomic_store_n(&binding->real, found[i], __ATOMIC_RELEASE);
	}
}

void runtime_bind_global(struct backend *backend)
{
	struct runtime *runtime = &global_runtimes[backend->index];
	void **found = look_up_all(backend, RTLD_NEXT);

	if (!found)
		return;
	tracer_lock();
	if (!runtime->backend)
		enlist(runtime, backend, backend->linked);
	bind_all(runtime, found);
	tracer_unlock();
	free(found);
}

static struct runtime *find(const struct backend *backend, const struct object *object)
{
	tracer_lock();

	struct runtime *runtime = runtimes;

	while (runtime &&
	       (runtime->backend != backend || !object_contains(object, runtime->address)))
		runtime = runtime->next;
	tracer_unlock();
	return runtime;
}

static struct runtime *unused_runtime(struct backend *backend)
{
	struct runtime *runtime;

	for (runtime = runtimes; runtime; runtime = runtime->next)
		if (runtime->backend == backend && !runtime->address &&
		    runtime->functions != backend->linked)
			return runtime;
	runtime = calloc(1, sizeof(*runtime) + backend->function_count * sizeof(struct binding));
	if (runtime)
		enlist(runtime, backend, (struct binding *)(runtime + 1));
	return runtime;
}

struct runtime *runtime_at(struct backend *backend, const void *address)
{
	struct object object;

	if (!object_at(address, &object))
		return NULL;

	struct runtime *runtime = find(backend, &object);
	void *handle = runtime ? NULL : object_open(&object);

	if (!handle)
		return runtime;

	void **found = look_up_all(backend, handle);

	libc_dlclose(handle);
	tracer_lock();
	runtime = find(backend, &object);
	if (!runtime && found && (runtime = unused_runtime(backend))) {
		for (unsigned i = 0; i < backend->function_count; i++)
			runtime->functions[i].real = NULL;
		bind_all(runtime, found);
		runtime->address = address;
	}
	tracer_unlock();
	free(found);
	return runtime;
}
