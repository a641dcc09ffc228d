/* The devices that commands ran on, and how long each was busy. */
#pragma once

#include "utils/device/busy.h"

struct device;

/* `subdevice` equals `handle` for a whole device. NULL when out of memory. */
struct device *device_of(const void *handle, const void *subdevice, const char *name)
	SHARED(device_of);

struct device_identity {
	const void *handle;
	const void *subdevice;
	struct name *name;
};

struct device_identity device_identity(const struct device *device) SHARED(device_identity);

/* These need the tracer's lock. The offset in the counter file is 0 if there is no room. */
uint32_t device_offset(struct device *device);
/* Both return what the work adds to the busy time. */
uint64_t device_add_work(struct device *device, struct interval work, uint64_t submit_ticks);
uint64_t device_add_lone_work(struct device *device, uint64_t duration);

/* When a command started, in the host's ticks. Never before its submission. */
uint64_t device_start_on_host(struct device *device, uint64_t submit_ticks, uint64_t queued_ns,
			      uint64_t start_ns);
