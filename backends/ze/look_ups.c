/* Wraps what zeDriverGetExtensionFunctionAddress returns. */
#include "backends/ze/hooks.h"
#include "utils/intercept/bound.h"

void ze_wrap_extension(const struct call *call, const char *name, void **function)
{
	if (!name || !function || !*function)
		return;

	int number = backend_find_function(&ze_backend, name);

	if (number < 0)
		name_note_gap(name, GAP_UNKNOWN_FUNCTION);
	else
		*function = bound_wrapper(call->binding->runtime, (unsigned)number, *function);
}
