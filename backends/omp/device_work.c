#include "backends/omp/device_work.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/omp/ompt.h"
#include "generated/ompt_functions.h"
#include "utils/base/checked_copy.h"
#include "utils/base/handle_map.h"
#include "utils/base/lock.h"
#include "utils/device/device_memory.h"
#include "utils/device/devices.h"
#include "utils/device/filter.h"
#include "utils/device/submission.h"
#include "utils/intercept/data_hooks.h"
#include "utils/intercept/wrapper.h"
#include "utils/record/caveats.h"

#define MAX_DEVICES 256
/* LLVM's name for the host's own processor, where each operation is done when it returns. */
#define HOST_TYPE "generic-64bit"

struct target_device {
	struct device *device; /* NULL until the runtime has named it */
	bool is_host;
};

/* A download whose data is not there before its region ends. */
struct late_download {
	struct late_download *next;
	struct host_transfer transfer;
	struct ended_call call;
};

static struct target_device devices[MAX_DEVICES];
/* By the address of the region's code. Under the tracer's lock. */
static struct handle_map kernel_names;

static THREAD_LOCAL struct {
	const void *code;
	struct late_download *downloads;
	int device;
	bool is_open;
} region;

static struct caveat enqueued = {
	.code = "omp-enqueued",
	.sentence =
		"OpenMP's device has a driver that is not traced, so its kernels are untimed, and a copy has the time of the runtime's operation, which may return before the copy is done",
};

void device_work_add_device(int number, const char *type)
{
	char name[128];

	if (number < 0 || number >= MAX_DEVICES)
		return;
	snprintf(name, sizeof(name), "OpenMP device %d (%s)", number, type ?: "unknown");
	devices[number].is_host = type && !strcmp(type, HOST_TYPE);
	/* Any address will do for a handle, if it is the same in every process. */
	devices[number].device =
		device_of((void *)(uintptr_t)(number + 1), (void *)(uintptr_t)(number + 1), name);
}

static bool is_device(int number)
{
	return (unsigned)number < MAX_DEVICES && devices[number].device;
}

/* NULL if another backend has its work. */
static const struct target_device *own_device(int number)
{
	return is_device(number) && (devices[number].is_host || !backends_trace_a_driver())
		       ? &devices[number]
		       : NULL;
}

static enum direction direction_of(const struct data_op *op)
{
	if (is_device(op->source_device) && is_device(op->destination_device))
		return DIRECTION_D2D;
	return op->kind == OMPT_TO_DEVICE ? DIRECTION_H2D : DIRECTION_D2H;
}

static bool is_copy(const struct data_op *op)
{
	return op->kind == OMPT_TO_DEVICE || op->kind == OMPT_FROM_DEVICE;
}

static const struct target_device *own_device_of(const struct data_op *op)
{
	return own_device(op->kind == OMPT_FROM_DEVICE || op->kind == OMPT_DELETE
				  ? op->source_device
				  : op->destination_device);
}

/* A run's first moments are too short to tell the clock's rate well, so it is asked for anew. */
static uint64_t duration_of(const struct call *call)
{
	static THREAD_LOCAL double ns_per_tick;
	static THREAD_LOCAL uint64_t good_until;

	if (call->end_ticks >= good_until) {
		ns_per_tick = session_ns_per_tick();
		good_until = call->end_ticks + (call->end_ticks - session->start.ticks) / 8;
	}
	return (uint64_t)((double)ticks_between(call->start_ticks, call->end_ticks) * ns_per_tick);
}

/* It ran for as long as its call. */
static void count_command(const struct call *call, const struct command *command)
{
	struct submission submission;

	if (filter_rejects(command))
		return;

	uint64_t start = clock_monotonic_ns();
	uint64_t duration = duration_of(call);
	struct device_times times = { .work = { start - duration, start },
				      .start_ticks = call->start_ticks };

	tracer_lock();
	if (submission_open(&submission, command))
		submission_finish(&submission, &times);
	tracer_unlock();
}

static struct command command_of(const struct call *call, const struct target_device *device)
{
	struct command command;

	command_init(&command, &ompt_backend);
	command.submit_ticks = call->start_ticks;
	command.device = device ? device->device : NULL;
	command.queue = device ? device_identity(device->device).handle : NULL;
	return command;
}

static enum read_result read_host_device(UNUSED const void *context,
					 const struct device_place *place, void *to)
{
	return checked_copy(to, (const void *)place->offset, place->length) ? READ_DONE
									    : READ_FAILED;
}

static struct host_transfer transfer_of(const struct data_op *op)
{
	return transfer_between(direction_of(op), op->source, op->destination, op->bytes);
}

void device_work_begin_data_op(const struct data_op *op)
{
	const struct target_device *device;

	if (likely(!session_hashes_transfers) || op->kind != OMPT_TO_DEVICE ||
	    !(device = own_device_of(op)) || !toggle_is_on())
		return;

	struct host_transfer upload = transfer_of(op);

	transfer_hashes_add(&upload, device->is_host ? read_host_device : NULL, NULL);
}

static void hash_download(const struct host_transfer *download, const struct ended_call *call)
{
	transfer_hashes_add(download, NULL, NULL);
	transfer_hashes_accept(call, true);
}

static void hash_copy(const struct call *call, const struct data_op *op, bool is_done)
{
	struct late_download download = { region.downloads, transfer_of(op), call_as_ended(call) };
	struct late_download *kept;

	if (!call->kept)
		transfer_hashes_cancel();
	else if (op->kind == OMPT_TO_DEVICE)
		transfer_hashes_accept(&download.call, true);
	else if (is_done)
		hash_download(&download.transfer, &download.call);
	else if ((kept = malloc(sizeof(*kept))))
		region.downloads = memcpy(kept, &download, sizeof(*kept));
}

static void end_copy(const struct call *call, const struct data_op *op)
{
	const struct target_device *device = own_device_of(op);

	if (unlikely(session_hashes_transfers) && device)
		hash_copy(call, op, device->is_host || !region.is_open);
	if (!call->kept)
		return;

	struct command command = command_of(call, device);

	command.name = call_interned_name(call);
	command.kind = COMMAND_TRANSFER;
	command.direction = direction_of(op);
	command.bytes = op->bytes;
	command_count_traffic(&command, op->bytes);
	if (!device || !session->device_timing)
		return;
	if (!device->is_host)
		caveat_set(&enqueued, true);
	count_command(call, &command);
}

void device_work_end_data_op(const struct call *call, const struct data_op *op)
{
	if (is_copy(op)) {
		end_copy(call, op);
		return;
	}

	const struct target_device *device = own_device_of(op);

	if (!device)
		return;

	struct ended_call ended = call_as_ended(call);
	struct memory_release release;

	if (op->kind == OMPT_ALLOC) {
		device_memory_add(&ended, &(struct allocation_request){ .handle = op->destination,
									.bytes = op->bytes,
									.device = device->device });
	} else if (op->kind == OMPT_DELETE) {
		device_memory_begin_release(&release, &ompt_backend, op->source);
		device_memory_end_release(&release, &ended);
	}
}

void device_work_begin_region(int device, const void *code)
{
	region.device = device;
	region.code = code;
	region.is_open = true;
}

void device_work_end_region(void)
{
	region.is_open = false;
	for (struct late_download *done; (done = region.downloads); free(done)) {
		region.downloads = done->next;
		hash_download(&done->transfer, &done->call);
	}
}

/* OMPT gives a kernel no name, so it is called after the place of its construct in the program. */
static struct name *kernel_name(const void *code)
{
	char text[320] = "target region";
	struct object object;

	tracer_lock();

	struct name *name = handle_map_get(&kernel_names, (uintptr_t)code | 1ull << 63);

	tracer_unlock();
	if (name)
		return name;
	if (object_at(code, &object))
		snprintf(text, sizeof(text), "target region at %s+%#lx",
			 object.path[0] ? basename(object.path) : program_invocation_short_name,
			 (unsigned long)((uintptr_t)code - object.base));
	name = name_intern(text);
	tracer_lock();
	handle_map_put(&kernel_names, (uintptr_t)code | 1ull << 63, name);
	tracer_unlock();
	return name;
}

void device_work_end_kernel(const struct call *call)
{
	const struct target_device *device = region.is_open ? own_device(region.device) : NULL;

	if (!device || !call->kept || !session->device_timing)
		return;

	struct command command = command_of(call, device);

	command.name = kernel_name(region.code);
	command.kind = COMMAND_KERNEL;
	if (device->is_host) {
		count_command(call, &command);
	} else {
		caveat_set(&enqueued, true);
		command_count_untimed(&command);
	}
}
