#include "backends/cuda/cupti_library.h"

#include "config.h"

#ifndef HAVE_CUPTI_H
const char *cupti_library_open(UNUSED const struct cupti_listener *listener,
			       UNUSED bool is_before_cuda)
{
	return "iprof was built without its headers";
}

bool cupti_library_sees_device_graphs(void)
{
	return false;
}

void cupti_library_flush(UNUSED bool unfinished_too)
{
}
#else
#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "utils/base/handle_map.h"
#include "utils/base/lock.h"
#include "utils/record/caveats.h"

/* A buffer is handed over only when all of its commands have finished, so it is kept small. */
#define BUFFER_SIZE 65536

#define FOR_EACH_FUNCTION(X)                      \
	X(cuptiSubscribe)                         \
	X(cuptiUnsubscribe)                       \
	X(cuptiEnableDomain)                      \
	X(cuptiGetResultString)                   \
	X(cuptiActivityRegisterTimestampCallback) \
	X(cuptiActivityRegisterCallbacks)         \
	X(cuptiActivityEnable)                    \
	X(cuptiActivityDisable)                   \
	X(cuptiActivityFlushAll)                  \
	X(cuptiActivityGetNextRecord)             \
	X(cuptiActivityGetNumDroppedRecords)

static struct {
#define DECLARE(function)                                                       \
	__typeof__(&(function)) function; /* NOLINT(bugprone-macro-parentheses) \
					   */
	FOR_EACH_FUNCTION(DECLARE)
} cupti;

static const struct cupti_listener *listener;
static struct handle_map lent_buffers;
/* Older releases lack it. */
static CUptiResult(CUPTIAPI *enable_device_graphs)(uint8_t enable);
static bool sees_device_graphs;

static struct caveat displaced_client = {
	.code = "cupti-displaced",
	.sentence =
		"the program was already using CUPTI, and its own profiler lost records to iprof; use --cuda-timing events with it",
};

static enum direction direction_of(CUpti_ActivityMemcpyKind kind)
{
	switch (kind) {
	case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
	case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
		return DIRECTION_H2D;
	case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
	case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
		return DIRECTION_D2H;
	case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH:
	case CUPTI_ACTIVITY_MEMCPY_KIND_UNKNOWN:
		return DIRECTION_OTHER;
	default:
		return DIRECTION_D2D;
	}
}

#define ACTIVITY_OF(activity_kind, record)                            \
	((struct cupti_activity){ activity_kind,                      \
				  (record)->correlationId,            \
				  (record)->deviceId,                 \
				  (record)->streamId,                 \
				  (record)->graphNodeId != 0,         \
				  { (record)->start, (record)->end }, \
				  { .backend = &cuda_backend },       \
				  false })
#define COPY_ACTIVITY_OF(record)                                                         \
	with_bytes(ACTIVITY_OF(ACTIVITY_COPY, record), direction_of((record)->copyKind), \
		   (record)->bytes)

static struct cupti_activity with_bytes(struct cupti_activity activity, enum direction direction,
					uint64_t bytes)
{
	activity.command.kind = COMMAND_TRANSFER;
	activity.command.direction = direction;
	activity.command.bytes = bytes;
	return activity;
}

static struct cupti_activity kernel_activity(const CUpti_ActivityKernel9 *kernel)
{
	struct cupti_activity activity = ACTIVITY_OF(ACTIVITY_KERNEL, kernel);

	activity.command.name = name_intern(kernel->name ? kernel->name : "unnamed kernel");
	activity.command.kind = COMMAND_KERNEL;
	activity.command.has_shape = true;
	activity.command.shape =
		(struct launch_shape){ { kernel->gridX, kernel->gridY, kernel->gridZ },
				       { kernel->blockX, kernel->blockY, kernel->blockZ } };
	return activity;
}

/* The structures are CUDA 12.0's. Those of later releases, up to 13.5 at least, only add fields. */
static void read_record(const CUpti_Activity *record)
{
	const CUpti_ActivityMemset4 *fill = (const void *)record;
	struct cupti_activity activity;

	if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
		activity = kernel_activity((const void *)record);
	else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY)
		activity = COPY_ACTIVITY_OF((const CUpti_ActivityMemcpy5 *)record);
	else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY2)
		activity = COPY_ACTIVITY_OF((const CUpti_ActivityMemcpyPtoP4 *)record);
	else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET)
		activity =
			with_bytes(ACTIVITY_OF(ACTIVITY_FILL, fill), DIRECTION_OTHER, fill->bytes);
	else
		return;
	activity.is_filtered_out = filter_rejects(&activity.command);
	listener->activity_arrived(&activity);
}

static void CUPTIAPI give_buffer(uint8_t **buffer, size_t *size, size_t *most_records)
{
	*buffer = malloc(BUFFER_SIZE);
	tracer_lock();
	if (*buffer)
		handle_map_put(&lent_buffers, (uintptr_t)*buffer, *buffer);
	tracer_unlock();
	*size = *buffer ? BUFFER_SIZE : 0;
	*most_records = 0;
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer,
				 UNUSED size_t size, size_t filled)
{
	CUpti_Activity *record = NULL;
	size_t dropped = 0;

	while (filled && !cupti.cuptiActivityGetNextRecord(buffer, filled, &record))
		read_record(record);
	/* One that is not ours is of a client whose callbacks ours have replaced. */
	tracer_lock();

	void *ours = handle_map_remove(&lent_buffers, (uintptr_t)buffer);

	tracer_unlock();
	if (buffer && !ours)
		caveat_set(&displaced_client, true);
	free(ours);
	if (!cupti.cuptiActivityGetNumDroppedRecords(context, stream, &dropped) && dropped)
		name_remark("CUPTI dropped records, so some kernels inside graphs may be missing");
}

static void CUPTIAPI driver_called(UNUSED void *unused, CUpti_CallbackDomain domain,
				   UNUSED CUpti_CallbackId id, const void *data)
{
	const CUpti_CallbackData *call = data;

	if (domain == CUPTI_CB_DOMAIN_DRIVER_API && call->callbackSite == CUPTI_API_ENTER)
		listener->call_begins(call->correlationId);
}

static void *open_in(const char *toolkit, const char *directory, int major, int mode)
{
	char *path;

	if (!toolkit || asprintf(&path, "%s%slibcupti.so.%d", toolkit, directory, major) < 0)
		return NULL;

	void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE | mode);

	free(path);
	return library;
}

/* One that the application has loaded comes first, since two cannot work side by side. */
static void *open_library(void)
{
	const int majors[] = { CUDA_VERSION / 1000, CUDA_VERSION / 1000 == 13 ? 12 : 13 };
	const char *toolkits[] = { secure_getenv("CUDA_HOME"), CUDA_DIRECTORY };
	const char *directories[] = { "/extras/CUPTI/lib64/", "/lib64/", "/lib/" };
	void *library = NULL;

	for (unsigned i = 0; !library && i < COUNT_OF(majors); i++)
		library = open_in("", "", majors[i], RTLD_NOLOAD);
	for (unsigned i = 0; !library && i < COUNT_OF(majors); i++) {
		library = open_in("", "", majors[i], 0);
		for (unsigned j = 0; j < COUNT_OF(toolkits); j++)
			for (unsigned k = 0; !library && k < COUNT_OF(directories); k++)
				library = open_in(toolkits[j], directories[k], majors[i], 0);
	}
	return library;
}

static bool find_functions(void *library)
{
	bool has_all = library;

#define FIND(function)       \
	has_all = has_all && \
		  (cupti.function = (__typeof__(&(function)))libc_dlsym(library, #function));
	FOR_EACH_FUNCTION(FIND)
	if (has_all)
		enable_device_graphs = (__typeof__(enable_device_graphs))libc_dlsym(
			library, "cuptiActivityEnableDeviceGraph");
	/* Our failed attempts are not the application's. */
	dlerror();
	return has_all;
}

static CUptiResult enable(CUpti_SubscriberHandle subscriber)
{
	static const CUpti_ActivityKind kinds[] = { CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
						    CUPTI_ACTIVITY_KIND_MEMCPY,
						    CUPTI_ACTIVITY_KIND_MEMCPY2,
						    CUPTI_ACTIVITY_KIND_MEMSET };
	CUptiResult status = cupti.cuptiActivityRegisterTimestampCallback(clock_monotonic_ns);

	if (!status)
		status = cupti.cuptiActivityRegisterCallbacks(give_buffer, take_buffer);
	for (unsigned i = 0; !status && i < COUNT_OF(kinds); i++)
		status = cupti.cuptiActivityEnable(kinds[i]);
	if (!status)
		status = cupti.cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API);
	if (status) {
		for (unsigned i = 0; i < COUNT_OF(kinds); i++)
			cupti.cuptiActivityDisable(kinds[i]);
		cupti.cuptiUnsubscribe(subscriber);
	}
	return status;
}

const char *cupti_library_open(const struct cupti_listener *new_listener, bool is_before_cuda)
{
	CUpti_SubscriberHandle subscriber;
	const char *problem = "it failed to start";

	listener = new_listener;
	if (!find_functions(open_library()))
		return "libcupti.so.13 or .12 is not on LD_LIBRARY_PATH or under CUDA_HOME";

	CUptiResult status = cupti.cuptiSubscribe(&subscriber, driver_called, NULL);

	if (status == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
		return "the program or another tool is using it";
	sees_device_graphs =
		!status && is_before_cuda && enable_device_graphs && !enable_device_graphs(1);
	if (!status && !(status = enable(subscriber)))
		return NULL;
	cupti.cuptiGetResultString(status, &problem);
	return problem;
}

bool cupti_library_sees_device_graphs(void)
{
	return sees_device_graphs;
}

void cupti_library_flush(bool unfinished_too)
{
	cupti.cuptiActivityFlushAll(unfinished_too ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
}
#endif
