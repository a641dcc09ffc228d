#include "utils/device/devices.h"

#include <stdlib.h>

#include "utils/base/forks.h"
#include "utils/base/lock.h"
#include "utils/record/counter_file.h"
#include "utils/record/names.h"
#include "utils/record/session.h"

/* What a device's clock may gain on the host's, beyond doubling, before it counts as a jump. */
#define CLOCK_SLACK_NS 1000000000
/* How much faster than the host's a device's clock is taken to run, at most. */
#define MAX_DRIFT 1e-4

struct device {
	struct device *next;
	const void *handle;
	const void *subdevice;
	struct name *name;
	struct device_record *record;
	struct clock_pair anchor; /* the host's ticks, and the device's nanoseconds */
	double ticks_per_ns;	  /* of the host; 0 until a command has been placed */
	struct busy_set busy;
};

static struct device *devices;

struct device *device_of(const void *handle, const void *subdevice, const char *name)
{
	struct name *interned = name_intern_api(name);

	tracer_lock();

	struct device *device = devices;

	while (device && (device->handle != handle || device->subdevice != subdevice ||
			  device->name != interned))
		device = device->next;
	if (!device && (device = calloc(1, sizeof(*device)))) {
		device->next = devices;
		device->handle = handle;
		device->subdevice = subdevice;
		device->name = interned;
		devices = device;
	}
	tracer_unlock();
	return device;
}

struct device_identity device_identity(const struct device *device)
{
	return (struct device_identity){ device->handle, device->subdevice, device->name };
}

uint32_t device_offset(struct device *device)
{
	if (!device->record) {
		struct device_record record = {
			.name = name_offset(device->name),
			.handle = (uintptr_t)device->handle,
			.subdevice_handle = (uintptr_t)device->subdevice,
		};

		if (record.name)
			device->record = counter_file_append(RECORD_DEVICE, &record, sizeof(record),
							     NULL, 0);
	}
	return device->record ? counter_file_offset(device->record) : 0;
}

/* Work cannot start before it was submitted; if it seems to, the device's clock has wrapped. */
static bool clock_went_back(const struct device *device, uint64_t start, uint64_t submit_ticks)
{
	uint64_t latest = busy_set_latest(&device->busy);

	return start < latest && latest - start > CLOCK_SLACK_NS &&
	       latest - start - CLOCK_SLACK_NS > 2 * session_ns_since(submit_ticks);
}

uint64_t device_add_work(struct device *device, struct interval work, uint64_t submit_ticks)
{
	bool wraps = work.end < work.start;

	if (wraps || clock_went_back(device, work.start, submit_ticks))
		busy_set_clear(&device->busy);

	uint64_t added = wraps ? work.end - work.start : busy_set_add(&device->busy, work);

	device->record->busy_ns += added;
	if (work.start < device->busy.forgotten_until)
		device->record->busy_is_upper_bound = true;
	return added;
}

uint64_t device_add_lone_work(struct device *device, uint64_t duration)
{
	device->record->busy_ns += duration;
	return duration;
}

/*
 * A command is queued after its call began, so each gives a lower bound on how the clocks relate.
 * The best bound so far is the anchor; it weakens with distance, since the clocks drift. One anchor
 * for many commands keeps their order and their gaps as the device saw them.
 */
uint64_t device_start_on_host(struct device *device, uint64_t submit_ticks, uint64_t queued_ns,
			      uint64_t start_ns)
{
	if (unlikely(!device->ticks_per_ns))
		device->ticks_per_ns = 1 / session_ns_per_tick();

	double ticks_per_ns = device->ticks_per_ns;
	double since_anchor = (double)(int64_t)(queued_ns - device->anchor.ns) * ticks_per_ns;
	double waited = start_ns > queued_ns ? (double)(start_ns - queued_ns) * ticks_per_ns : 0;
	double elapsed = (double)(int64_t)(session_ticks() - submit_ticks);
	double after_submit = (double)(int64_t)(device->anchor.ticks - submit_ticks) +
			      since_anchor - __builtin_fabs(since_anchor) * MAX_DRIFT;

	/* The command has started by now; an anchor that says otherwise is from before a jump. */
	if (!device->anchor.ticks || after_submit < 0 || after_submit + waited > elapsed) {
		device->anchor = (struct clock_pair){ submit_ticks, queued_ns };
		after_submit = 0;
	}
	return submit_ticks + (waited <= 2 * elapsed ? (uint64_t)(after_submit + waited) : 0);
}

static void reset_in_child(void)
{
	for (struct device *device = devices; device; device = device->next) {
		device->record = NULL;
		busy_set_clear(&device->busy);
	}
}
RESET_AFTER_FORK(reset_in_child);
