/* Turns profiling on for every queue, and hides that from the application. */
#include "backends/opencl/queues.h"

#include <string.h>

#include "backends/opencl/devices.h"
#include "utils/base/checked_copy.h"
#include "utils/base/handle_map.h"
#include "utils/base/lock.h"

static struct handle_map queues;
static bool any_profiling_is_ours;

/* A handle keeps its record for ever, so a thread may remember its last one without a lock. */
struct opencl_queue *opencl_queue_find(cl_command_queue handle)
{
	static THREAD_LOCAL cl_command_queue last_handle;
	static THREAD_LOCAL struct opencl_queue *last;

	if (handle != last_handle || !last) {
		tracer_lock();
		last = handle_map_get(&queues, (uintptr_t)handle);
		tracer_unlock();
		last_handle = handle;
	}
	return last;
}

bool opencl_any_profiling_is_ours(void)
{
	return __atomic_load_n(&any_profiling_is_ours, __ATOMIC_RELAXED);
}

static void set_profiling_is_ours(struct opencl_queue *queue, bool ours)
{
	queue->profiling_is_ours = ours;
	if (ours)
		__atomic_store_n(&any_profiling_is_ours, true, __ATOMIC_RELAXED);
}

static struct opencl_queue *find_or_add(cl_command_queue handle)
{
	struct opencl_queue *queue = opencl_queue_find(handle);

	if (!queue) {
		tracer_lock();
		queue = handle_map_get_or_make(&queues, (uintptr_t)handle, sizeof(*queue));
		tracer_unlock();
	}
	return queue;
}

static struct opencl_queue *created(cl_command_queue handle, bool profiling_is_ours)
{
	struct opencl_queue *queue = handle ? find_or_add(handle) : NULL;

	if (queue) {
		queue->device = NULL;
		queue->list_is_ours = false;
		set_profiling_is_ours(queue, profiling_is_ours);
	}
	return queue;
}

struct opencl_queue *opencl_queue_for_commands(struct runtime *runtime, cl_command_queue handle)
{
	struct opencl_queue *queue = find_or_add(handle);

	if (!queue || __atomic_load_n(&queue->device, __ATOMIC_ACQUIRE))
		return queue;

	__typeof__(&clGetCommandQueueInfo) query = OPENCL(runtime, clGetCommandQueueInfo);
	cl_command_queue_properties properties;
	cl_device_id id;

	if (query(handle, CL_QUEUE_PROPERTIES, sizeof(properties), &properties, NULL) ||
	    query(handle, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL))
		return NULL;

	struct device *device = opencl_device(runtime, id);

	tracer_lock();
	if (!queue->device) {
		queue->pending.out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
		__atomic_store_n(&queue->device, device, __ATOMIC_RELEASE);
	}
	tracer_unlock();
	return device ? queue : NULL;
}

/* The host cannot enqueue on a device-side queue, so those are left alone. */
static bool lacks_profiling(cl_command_queue_properties properties)
{
	return session->device_timing &&
	       !(properties & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
}

/* If our request is refused the application's own is made, and its answer stands. */
cl_command_queue opencl_create_queue(const struct call *call, cl_context context,
				     cl_device_id device, cl_command_queue_properties properties,
				     cl_int *errcode_ret)
{
	__typeof__(&clCreateCommandQueue) create = REAL(call->binding, clCreateCommandQueue);
	cl_command_queue profiled = NULL;

	if (lacks_profiling(properties))
		profiled = create(context, device, properties | CL_QUEUE_PROFILING_ENABLE,
				  errcode_ret);

	cl_command_queue handle =
		profiled ? profiled : create(context, device, properties, errcode_ret);

	created(handle, profiled);
	return handle;
}

/* Returns the number of words with the final zero: 0 for no list, -1 for an unreadable one. */
static int read_list(cl_queue_properties *copy, const cl_queue_properties *list)
{
	if (!list)
		return 0;
	for (int i = 0; i < MAX_QUEUE_PROPERTY_WORDS; i++) {
		if (!checked_copy(&copy[i], &list[i], sizeof(*list)))
			break;
		if (i % 2 == 0 && !copy[i])
			return i + 1;
	}
	return -1;
}

/* The list is followed by zeros. False if it should stay as it is. */
static bool add_profiling(cl_queue_properties *list)
{
	while (list[0] && list[0] != CL_QUEUE_PROPERTIES)
		list += 2;
	if (!lacks_profiling(list[1]))
		return false;
	list[0] = CL_QUEUE_PROPERTIES;
	list[1] |= CL_QUEUE_PROFILING_ENABLE;
	return true;
}

cl_command_queue opencl_create_queue_from_list(const struct call *call, cl_context context,
					       cl_device_id device, const cl_queue_properties *list,
					       cl_int *errcode_ret)
{
	__typeof__(&clCreateCommandQueueWithProperties) create =
		REAL(call->binding, clCreateCommandQueueWithProperties);
	cl_queue_properties asked[MAX_QUEUE_PROPERTY_WORDS] = { 0 };
	cl_queue_properties ours[MAX_QUEUE_PROPERTY_WORDS + 2] = { 0 };
	int words = read_list(asked, list);
	cl_command_queue profiled = NULL;

	memcpy(ours, asked, sizeof(asked));
	if (words >= 0 && add_profiling(ours))
		profiled = create(context, device, ours, errcode_ret);

	cl_command_queue handle = profiled ? profiled : create(context, device, list, errcode_ret);
	struct opencl_queue *queue = created(handle, profiled);

	if (queue && profiled) {
		queue->list_is_ours = true;
		queue->asked_words = (unsigned)words;
		memcpy(queue->asked_list, asked, sizeof(asked));
	}
	return handle;
}

static cl_int answer_asked_list(const struct opencl_queue *queue, size_t size, void *value,
				size_t *size_ret)
{
	size_t needed = queue->asked_words * sizeof(cl_queue_properties);

	if (value && size < needed)
		return CL_INVALID_VALUE;
	if (value)
		memcpy(value, queue->asked_list, needed);
	if (size_ret)
		*size_ret = needed;
	return CL_SUCCESS;
}

/* The application's buffer need not be aligned. */
static void clear_profiling_flag(void *value)
{
	cl_command_queue_properties properties;

	memcpy(&properties, value, sizeof(properties));
	properties &= ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
	memcpy(value, &properties, sizeof(properties));
}

cl_int opencl_get_queue_info(const struct call *call, cl_command_queue handle,
			     cl_command_queue_info name, size_t size, void *value, size_t *size_ret)
{
	__typeof__(&clGetCommandQueueInfo) query = REAL(call->binding, clGetCommandQueueInfo);
	const struct opencl_queue *queue = opencl_queue_find(handle);
	size_t our_size;

	if (name == CL_QUEUE_PROPERTIES_ARRAY && queue && queue->list_is_ours &&
	    query(handle, name, 0, NULL, &our_size) == CL_SUCCESS)
		return answer_asked_list(queue, size, value, size_ret);

	cl_int status = query(handle, name, size, value, size_ret);

	if (status == CL_SUCCESS && name == CL_QUEUE_PROPERTIES && value && queue &&
	    queue->profiling_is_ours)
		clear_profiling_flag(value);
	return status;
}

cl_int opencl_set_queue_property(const struct call *call, cl_command_queue handle,
				 cl_command_queue_properties properties, cl_bool enable,
				 cl_command_queue_properties *old_properties)
{
	struct opencl_queue *queue = session->device_timing ? opencl_queue_find(handle) : NULL;
	cl_command_queue_properties profiling = properties & CL_QUEUE_PROFILING_ENABLE;
	cl_int status = REAL(call->binding, clSetCommandQueueProperty)(
		handle, queue && !enable ? properties & ~profiling : properties, enable,
		old_properties);

	if (status != CL_SUCCESS || !queue)
		return status;
	if (old_properties && queue->profiling_is_ours)
		clear_profiling_flag(old_properties);
	if (profiling)
		set_profiling_is_ours(queue, !enable);
	if (enable && properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
		queue->pending.out_of_order = true;
	return status;
}
