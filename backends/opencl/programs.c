/* For a trace: the hash of what each program is built from. */
#include "backends/opencl/hooks.h"

#define MAX_PROGRAM_DEVICES 64

void opencl_source_given(cl_program program, cl_uint count, const char **strings,
			 const size_t *lengths)
{
	uint64_t hash = 0;

	if (!session_keeps_events)
		return;
	for (cl_uint i = 0; i < count; i++)
		hash = lengths && lengths[i] ? build_hash(hash, strings[i], lengths[i])
					     : build_hash_text(hash, strings[i]);
	build_remember(program, hash);
}

void opencl_binaries_given(cl_program program, cl_uint count, const unsigned char **binaries,
			   const size_t *lengths)
{
	opencl_source_given(program, count, (const char **)binaries, lengths);
}

void opencl_intermediate_given(cl_program program, const void *code, size_t length)
{
	opencl_source_given(program, 1, (const char *[]){ code }, &length);
}

void opencl_constant_given(cl_program program, cl_uint id, const void *value, size_t size)
{
	if (session_keeps_events)
		build_remember(program,
			       build_hash(build_hash_word(build_recall(program), id), value, size));
}

void opencl_program_has_no_source(cl_program program)
{
	if (session_keeps_events)
		build_remember(program, 0);
}

/* Another context of the same devices could have used the first build's binary. */
static uint64_t hash_of_devices(const struct call *call, cl_program program, cl_uint count,
				const cl_device_id *devices)
{
	__typeof__(&clGetProgramInfo) query = OPENCL(call->binding->runtime, clGetProgramInfo);
	cl_device_id all[MAX_PROGRAM_DEVICES];
	size_t size;

	if (devices)
		return build_hash(0, devices, count * sizeof(cl_device_id));
	if (!query || query(program, CL_PROGRAM_DEVICES, sizeof(all), all, &size))
		return (uintptr_t)program;
	return build_hash(0, all, size);
}

void opencl_program_built(const struct call *call, cl_program program, cl_uint device_count,
			  const cl_device_id *devices, const char *options, cl_uint header_count,
			  const cl_program *headers)
{
	uint64_t hash = call_is_traced(call) ? build_recall(program) : 0;

	if (!hash)
		return;
	for (cl_uint i = 0; i < header_count; i++)
		hash = build_hash_word(hash, build_recall(headers[i]));
	program_built(call, build_hash_text(hash, options),
		      hash_of_devices(call, program, device_count, devices));
}
