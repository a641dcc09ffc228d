#include "integration_tests/drivers/opencl.h"

/* Whichever revision of cl_khr_command_buffer the headers do not have. */
#ifdef CL_KHR_COMMAND_BUFFER_EXTENSION_VERSION
#define OTHER_REVISION CL_MAKE_VERSION(0, 9, 0)
#else
#define OTHER_REVISION CL_MAKE_VERSION(0, 9, 5)
#endif

static struct _cl_icd_dispatch dispatch;
struct object platforms[2] = { { .dispatch = &dispatch }, { .dispatch = &dispatch } };
static struct object devices[2] = { { .dispatch = &dispatch, .parent = &platforms[0] },
				    { .dispatch = &dispatch, .parent = &platforms[1] } };

cl_int answer(const void *data, size_t data_size, size_t size, void *value, size_t *size_ret)
{
	if (value && size < data_size)
		return CL_INVALID_VALUE;
	if (value)
		memcpy(value, data, data_size);
	if (size_ret)
		*size_ret = data_size;
	return CL_SUCCESS;
}

struct object *new_object(void *parent, cl_int *status)
{
	struct object *object = malloc(sizeof(*object));

	REQUIRE(object);
	*object = (struct object){ .dispatch = &dispatch, .parent = parent, .references = 1 };
	if (status)
		*status = CL_SUCCESS;
	return object;
}

static cl_int get_platforms(cl_uint size, cl_platform_id *found, cl_uint *count)
{
	for (cl_uint i = 0; found && i < size && i < 2; i++)
		found[i] = (cl_platform_id)&platforms[i];
	if (count)
		*count = 2;
	return CL_SUCCESS;
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t size,
				void *value, size_t *size_ret)
{
	const char *text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
			   : name == CL_PLATFORM_VERSION  ? "OpenCL 3.0 test"
							  : "TEST";

	return answer(text, strlen(text) + 1, size, value, size_ret);
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint size,
			  cl_device_id *found, cl_uint *count)
{
	if (found)
		*found = (cl_device_id)&devices[(struct object *)platform - platforms];
	if (count)
		*count = 1;
	return CL_SUCCESS;
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
			      size_t *size_ret)
{
	static const cl_name_version extension = { OTHER_REVISION, "cl_khr_command_buffer" };

	if (name == CL_DEVICE_EXTENSIONS_WITH_VERSION)
		return answer(&extension, sizeof(extension), size, value, size_ret);
	if (name == CL_DEVICE_NAME)
		return answer("test device", sizeof("test device"), size, value, size_ret);
	return CL_INVALID_VALUE;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
				 const cl_device_id *members,
				 void (*notify)(const char *, const void *, size_t, void *),
				 void *data, cl_int *status)
{
	return (cl_context)new_object(NULL, status);
}

/* The one export, through which a loader finds the rest. */
__attribute__((visibility("default"))) void *clGetExtensionFunctionAddress(const char *func_name)
{
	dispatch.clGetPlatformInfo = get_platform_info;
	dispatch.clGetDeviceIDs = get_devices;
	dispatch.clGetDeviceInfo = get_device_info;
	dispatch.clCreateContext = create_context;
	dispatch.clGetExtensionFunctionAddressForPlatform = extension_function;
	dispatch_commands(&dispatch);
	if (!strcmp(func_name, "clGetPlatformInfo"))
		return get_platform_info;
	return strcmp(func_name, "clIcdGetPlatformIDsKHR") ? NULL : get_platforms;
}
