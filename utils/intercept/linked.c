#include "utils/intercept/linked.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

#include "utils/base/lock.h"
#include "utils/intercept/runtime.h"
#include "utils/intercept/symbol_versions.h"
#include "utils/record/guard.h"

#define MAX_DRIVERS 32

/* An object whose calls go to a runtime of its own, such as a plugin. Never freed. */
struct caller {
	struct caller *next;
	const struct backend *backend;
	struct runtime *runtime; /* NULL if it has none: it called a plugin, which jumped to us */
	uintptr_t start;
	uintptr_t end; /* 0 once unloaded */
};

static struct caller *callers;
static struct object drivers[MAX_DRIVERS];
static THREAD_LOCAL struct runtime *recent_runtimes[BACKEND_COUNT];

static const struct binding *binding_in(struct runtime *runtime, unsigned function)
{
	return runtime && runtime->functions[function].real ? &runtime->functions[function] : NULL;
}

/* After a tail call the return address is not the caller's;
 * the thread's context is the best guess. */
static struct runtime *likeliest_runtime(const struct backend *backend)
{
	const struct binding *outer = guards[backend->index];

	return outer && outer->runtime ? outer->runtime : recent_runtimes[backend->index];
}

static struct caller *find_caller(const struct backend *backend, const void *address)
{
	struct caller *caller = __atomic_load_n(&callers, __ATOMIC_ACQUIRE);

	for (; caller; caller = caller->next)
		if ((uintptr_t)address < __atomic_load_n(&caller->end, __ATOMIC_ACQUIRE) &&
		    (uintptr_t)address >= caller->start && caller->backend == backend)
			break;
	return caller;
}

static void remember_caller(const struct backend *backend, const void *address,
			    struct runtime *runtime)
{
	struct object object;

	if (!object_at(address, &object))
		return;
	tracer_lock();

	struct caller *caller = find_caller(backend, address);

	for (struct caller *old = callers; old && !caller; old = old->next)
		if (!old->end)
			caller = old;
	if (!caller && (caller = calloc(1, sizeof(*caller)))) {
		caller->next = callers;
		__atomic_store_n(&callers, caller, __ATOMIC_RELEASE);
	}
	if (caller) {
		caller->backend = backend;
		caller->runtime = runtime;
		caller->start = object.start;
		__atomic_store_n(&caller->end, object.end, __ATOMIC_RELEASE);
	}
	tracer_unlock();
}

static bool has_local_callers(const struct backend *backend)
{
	for (struct caller *caller = __atomic_load_n(&callers, __ATOMIC_ACQUIRE); caller;
	     caller = caller->next)
		if (caller->end && caller->backend == backend)
			return true;
	return false;
}

bool linked_bind_global(struct backend *backend, unsigned function)
{
	const struct api_function *wanted = &backend->functions[function];

	/* Callers that have their own runtime keep it when another becomes global. */
	if (wanted->exported && !has_local_callers(backend) && next_definition(wanted->name))
		runtime_bind_global(backend);
	return linked_is_bound(&backend->linked[function]);
}

/* What the name means to the object and its dependencies, unless that is the tracer's export. */
static void *object_find(const struct object *object, const char *name)
{
	void *handle = object_open(object);

	if (!handle)
		return NULL;

	void *found = libc_dlsym(handle, name);

	libc_dlclose(handle);
	return object_is_tracer(found) ? NULL : found;
}

void *linked_definition(const char *name, const void *caller)
{
	struct object object;
	void *found = next_definition(name);

	if (!found && object_at(caller, &object) && object.path[0])
		found = object_find(&object, name);
	return found;
}

static void *any_definition(const struct backend *backend, const char *name)
{
	struct object object;
	void *found = NULL;

	for (unsigned number = 1; !found && object_number(number, &object); number++) {
		found = object_find(&object, name);
		if (symbol_version_is_foreign(backend, found))
			found = NULL;
	}
	return found;
}

/*
 * A driver that exports the API's names may fill its dispatch table with our exports instead of its
 * own functions. The loader then calls us back, and going to the loader again would never end.
 */
static const struct binding *binding_in_driver(struct backend *backend, const struct binding *outer)
{
	for (unsigned i = 0; i < MAX_DRIVERS; i++) {
		struct object driver = drivers[i];
		struct runtime *runtime = runtime_at(backend, (const void *)driver.start);
		const struct binding *binding = binding_in(runtime, outer->function);

		if (binding && binding->real != outer->real &&
		    object_contains(&driver, binding->real))
			return binding;
	}
	return NULL;
}

static const struct binding *search(struct backend *backend, unsigned function, const void *caller)
{
	const char *name = backend->functions[function].name;

	backend_start(backend);
	if (linked_bind_global(backend, function))
		return &backend->linked[function];

	struct runtime *runtime = runtime_at(backend, linked_definition(name, caller));
	const struct binding *binding = binding_in(runtime, function);

	if (!binding)
		binding = binding_in(likeliest_runtime(backend), function);
	if (!binding)
		binding = binding_in(runtime_at(backend, any_definition(backend, name)), function);
	if (binding)
		remember_caller(backend, caller, runtime);
	return binding;
}

static const struct binding *cached(const struct backend *backend, unsigned function,
				    const void *address)
{
	struct caller *caller = find_caller(backend, address);

	if (!caller)
		return NULL;
	return binding_in(caller->runtime ? caller->runtime : likeliest_runtime(backend), function);
}

const struct binding *linked_resolve(struct backend *backend, unsigned function, const void *caller)
{
	const struct binding *outer = guards[backend->index];
	bool called_back = outer && outer->function == function;
	const struct binding *binding = called_back ? NULL : cached(backend, function, caller);

	if (unlikely(!binding)) {
		int saved_errno = errno;

		binding = called_back ? binding_in_driver(backend, outer) : NULL;
		if (!binding)
			binding = search(backend, function, caller);
		/* Our failed look-ups are not the application's. */
		dlerror();
		errno = saved_errno;
	}
	if (binding && !outer)
		recent_runtimes[backend->index] = binding->runtime;
	return binding;
}

void linked_note_driver(const void *function)
{
	struct object object;
	struct object *place = NULL;

	if (!object_at(function, &object))
		return;
	tracer_lock();
	for (struct object *driver = drivers; driver < drivers + MAX_DRIVERS; driver++)
		if (driver->start == object.start || (!place && !driver->start))
			place = driver;
	if (place)
		*place = object;
	tracer_unlock();
}

static bool is_loaded(uintptr_t start, uintptr_t end)
{
	struct object object;

	return object_at((const void *)start, &object) && object.start == start &&
	       object.end == end;
}

void linked_forget_unloaded(void)
{
	for (struct caller *caller = callers; caller; caller = caller->next)
		if (!is_loaded(caller->start, caller->end))
			__atomic_store_n(&caller->end, 0, __ATOMIC_RELEASE);
	for (struct object *driver = drivers; driver < drivers + MAX_DRIVERS; driver++)
		if (!is_loaded(driver->start, driver->end))
			*driver = (struct object){ 0 };
}
