/* Loads CUPTI, and turns its records into activities, for cupti.c. */
#pragma once

#include "backends/cuda/hooks.h"
#include "utils/device/busy.h"

enum activity_kind { ACTIVITY_KERNEL, ACTIVITY_COPY, ACTIVITY_FILL };

/* One piece of work on a device. */
struct cupti_activity {
	enum activity_kind kind;
	uint32_t call_number;
	uint32_t ordinal;
	uint32_t stream_number;
	bool is_in_graph;
	struct interval work;	/* on the monotonic clock; zeros if it had not finished */
	struct command command; /* a kernel's name and shape, or a transfer's bytes and direction */
	bool is_filtered_out;
};

struct cupti_listener {
	/* On the thread that enters a function of the driver. */
	void (*call_begins)(uint32_t call_number);
	/* On any thread, CUPTI's own among them. */
	void (*activity_arrived)(const struct cupti_activity *activity);
};

/* Returns NULL, or why CUPTI cannot be used. */
const char *cupti_library_open(const struct cupti_listener *listener, bool is_before_cuda);
bool cupti_library_sees_device_graphs(void);
/* Has the finished records handed over, or all of them. */
void cupti_library_flush(bool unfinished_too);
