/* Wraps what cuGetProcAddress returns:
 * one of the revisions that share the name that was asked for. */
#include <string.h>

#include "backends/cuda/hooks.h"
#include "utils/intercept/bound.h"
#include "utils/intercept/unknown.h"

/* The highest revision that is not above the version, or -1. */
static int find_revision(const char *name, unsigned version, bool per_thread)
{
	const struct api_function *functions = cuda_backend.functions;
	size_t length = strlen(name);
	int best = -1;

	for (unsigned i = backend_seek_function(&cuda_backend, name);
	     i < cuda_backend.function_count && !strncmp(functions[i].name, name, length); i++) {
		const struct api_function *function = &functions[i];
		char after_name = function->name[length];

		if ((!after_name || after_name == '_') && function->is_variant == per_thread &&
		    function->since && function->since <= version &&
		    (best < 0 || function->since > functions[best].since))
			best = (int)i;
	}
	return best;
}

/* A driver that is newer than the headers may have answered with a revision that they lack. */
static bool is_that_revision(struct runtime *runtime, const char *name, int number, void *answer)
{
	const struct api_function *known = &cuda_backend.functions[number];
	cuuint64_t flags = known->is_variant ? CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM
					     : CU_GET_PROC_ADDRESS_LEGACY_STREAM;
	void *own = NULL;

	if (answer == runtime->functions[number].real)
		return true;
	return CUDA(runtime, cuGetProcAddress_v2) &&
	       !CUDA(runtime, cuGetProcAddress_v2)(name, &own, (int)known->since, flags, NULL) &&
	       own == answer;
}

void cuda_wrap_answer(const struct call *call, const char *name, int version, cuuint64_t flags,
		      void **function)
{
	struct runtime *runtime = call->binding->runtime;

	if (!name || !function || !*function || object_is_tracer(*function))
		return;

	int number = flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM
			     ? find_revision(name, (unsigned)version, true)
			     : -1;

	if (number < 0)
		number = find_revision(name, (unsigned)version, false);
	if (number < 0 ||
	    (version > CUDA_VERSION && !is_that_revision(runtime, name, number, *function)))
		*function = unknown_function(name, *function);
	else
		*function = bound_wrapper(runtime, (unsigned)number, *function);
}
