#include "utils/device/devices.h"

#include <stdlib.h>

#include "utils/base/lock.h"
#include "utils/record/counter_file.h"
#include "utils/record/names.h"
#include "utils/record/session.h"

/* What a device's clock may gain on the host's, beyond doubling, before it counts as a jump. */
#define CLOCK_SLACK_NS 1000000000

struct device {
	struct device *next;
	const void *handle;
	const void *subdevice;
	struct name *name;
	struct device_record *record;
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

void device_add_work(struct device *device, struct interval work, uint64_t submit_ticks)
{
	if (work.end < work.start) {
		device->record->busy_ns += work.end - work.start;
		busy_set_clear(&device->busy);
		return;
	}
	if (clock_went_back(device, work.start, submit_ticks))
		busy_set_clear(&device->busy);
	device->record->busy_ns += busy_set_add(&device->busy, work);
	if (work.start < device->busy.forgotten_until)
		device->record->busy_is_upper_bound = true;
}

void devices_forget_file(void)
{
	for (struct device *device = devices; device; device = device->next) {
		device->record = NULL;
		busy_set_clear(&device->busy);
	}
}
