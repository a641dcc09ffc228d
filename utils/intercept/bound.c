#include "utils/intercept/bound.h"

#include "utils/base/lock.h"
#include "utils/intercept/call.h"
#include "utils/intercept/stub.h"

void *bound_wrapper(struct runtime *runtime, unsigned function, void *real)
{
	const struct backend *backend = runtime->backend;
	struct binding *slots = backend->bound[function];
	struct binding *slot = NULL;

	if (object_is_tracer(real))
		return real;
	/* Then the answer equals the function's address in the program, as it does untraced. */
	if (real == backend->linked[function].real)
		return backend->functions[function].exported;

	tracer_lock();
	for (unsigned i = 0; i < BOUND_WRAPPERS; i++)
		if (slots[i].real == real || (!slot && !slots[i].real))
			slot = &slots[i];
	if (slot)
		*slot = (struct binding){ real, runtime, function % backend->call_count };
	tracer_unlock();
	if (slot)
		return (void *)(backend->bound_entries +
				((ptrdiff_t)function * BOUND_WRAPPERS + (slot - slots)) *
					BOUND_ENTRY_SIZE);
	name_note_gap(backend->functions[function].name, GAP_TOO_MANY_COPIES);
	return real;
}

void bound_extension(const struct call *call, const char *name, void **function)
{
	struct runtime *runtime = call->binding->runtime;

	if (!name || !function || !*function)
		return;

	int number = backend_find_function(runtime->backend, name);

	if (number < 0)
		name_note_gap(name, GAP_UNKNOWN_FUNCTION);
	else
		*function = bound_wrapper(runtime, (unsigned)number, *function);
}

void *bound_callback(struct callback_site *site, void *callback)
{
	/* Small numbers stand for an API's own callbacks, or for none. */
	if ((uintptr_t)callback < 4096)
		return callback;
	for (unsigned i = 0; i < CALLBACK_WRAPPERS; i++) {
		void *held = __atomic_load_n(&site->callbacks[i], __ATOMIC_RELAXED);

		if (!held && __atomic_compare_exchange_n(&site->callbacks[i], &held, callback,
							 false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
			held = callback;
		if (held == callback)
			return site->wrappers[i];
	}
	name_note_gap(site->function_name, GAP_TOO_MANY_CALLBACKS);
	return callback;
}
