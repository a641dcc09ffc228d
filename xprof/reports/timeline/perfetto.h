/* Perfetto's trace packets: tracks, slices and their arguments. */
#pragma once

#include "xprof/base/index.h"
#include "xprof/reports/timeline/protobuf.h"

enum slice_side { SLICE_BEGIN = 1, SLICE_END = 2, SLICE_INSTANT = 3, SLICE_COUNTER = 4 };
enum argument_type {
	ARGUMENT_UNSIGNED = 3,
	ARGUMENT_SIGNED = 4,
	ARGUMENT_TEXT = 6,
	ARGUMENT_POINTER = 7,
	ARGUMENT_SHARED_TEXT = 17 /* an id from perfetto_shared_text() */
};
/* What a slice stands for, so that a query can tell a call from its command of the same name. */
enum category {
	NO_CATEGORY,
	CATEGORY_CALL,
	CATEGORY_COMMAND,
	CATEGORY_MESSAGE,
	CATEGORY_RANGE,
	CATEGORY_MARK,
	CATEGORY_VALUE,
	CATEGORY_EVENT,
	CATEGORY_TOGGLE,
	CATEGORY_SAMPLE,
	CATEGORY_PATH,
	CATEGORY_PATH_RANK,
};
enum flow_side { FLOW_FROM = 47, FLOW_TO = 48 };

struct perfetto {
	struct buffer out;
	struct index names;
	uint64_t last_id;  /* of tracks and names */
	uint64_t start_ns; /* added to every time */
	size_t packet_start, event_start, argument_start, text_start;
};

void perfetto_start(struct perfetto *writer);

/* These write packets of their own, so call them before perfetto_slice(). Each returns an id. */
uint64_t perfetto_name(struct perfetto *writer, const char *name);
/* For a name that will not come again, and so is not remembered. */
uint64_t perfetto_unique_name(struct perfetto *writer, const char *name);
uint64_t perfetto_shared_text(struct perfetto *writer, const char *text);
/* Viewers that take an order from the trace show processes by `place`. */
uint64_t perfetto_process_track(struct perfetto *writer, uint32_t pid, uint32_t place,
				const char *name);
uint64_t perfetto_thread_track(struct perfetto *writer, uint32_t pid, uint32_t tid,
			       const char *name);
uint64_t perfetto_track(struct perfetto *writer, uint64_t parent, const char *name);
uint64_t perfetto_counter_track(struct perfetto *writer, uint64_t parent, const char *name);
/* For one that perfetto_track() made with no name. A viewer keeps the first name that it gets. */
void perfetto_name_track(struct perfetto *writer, uint64_t track, uint64_t parent,
			 const char *name);

/* An end has no name or category. Arguments and flows may follow, and then perfetto_slice_done()
 * must. */
void perfetto_slice(struct perfetto *writer, enum slice_side side, uint64_t track, uint64_t ns,
		    uint64_t name, enum category category);
void perfetto_flow(struct perfetto *writer, enum flow_side side, uint64_t flow);
void perfetto_number(struct perfetto *writer, uint64_t name, enum argument_type type,
		     uint64_t value);
/* The argument's text is what is added to the returned buffer until perfetto_end_text(). */
struct buffer *perfetto_begin_text(struct perfetto *writer, uint64_t name);
void perfetto_end_text(struct perfetto *writer);
/* For a SLICE_COUNTER. */
void perfetto_counter(struct perfetto *writer, double value);
void perfetto_slice_done(struct perfetto *writer);
/* An end with no arguments. */
void perfetto_end_slice(struct perfetto *writer, uint64_t track, uint64_t ns);
