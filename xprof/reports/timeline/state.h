/* What the parts of the timeline share. */
#pragma once

#include "xprof/model/spans/calls.h"
#include "xprof/reports/timeline/perfetto.h"
#include "xprof/store/trace/trace.h"

struct timeline_process {
	uint64_t track;
	uint64_t toggle_track;
	bool recording;
};

struct thread_track {
	uint64_t track;
	uint32_t vtid;
	struct open_calls open;
};

struct timeline {
	FILE *stream;
	struct perfetto writer;
	struct buffer text; /* of one argument */
	struct index host_tracks;

	/* The rest is of the run that is being added. */
	const struct trace *trace;
	uint64_t host_track; /* 0 outside a job */
	void *open_slices;
	struct index processes, threads, devices, device_names, queues, commands, annotations,
		thread_tracks, stacks;
	struct type_names **type_names; /* by the index of an event type */
};

struct timeline_process *timeline_process(struct timeline *timeline, uint32_t pid);
struct thread_track *timeline_thread(struct timeline *timeline, const struct event *event);
uint64_t timeline_thread_track(struct timeline *timeline, uint32_t pid, uint32_t tid);

/* A slice's argument. It is made before the slice is begun; with an id of 0 it adds nothing. */
struct stack_argument {
	uint64_t name, text;
};

struct stack_argument timeline_stack(struct timeline *timeline, uint64_t id);
void timeline_add_stack(struct timeline *timeline, struct stack_argument stack);

/* To the slice that is being written. */
void timeline_add_argument(struct timeline *timeline, uint64_t name, const struct field *field,
			   struct value value, const struct constant *query);

/* A submission and its command both know the rank, the stream and the time of the call. */
static inline uint64_t timeline_flow(const struct timeline *timeline, uint64_t stream,
				     uint64_t ticks)
{
	return ((uint64_t)timeline->trace->run->description.rank << 32 ^ stream) *
		       0x9e3779b97f4a7c15 +
	       ticks;
}

void timeline_prepare_commands(struct timeline *timeline);
void timeline_add_command(struct timeline *timeline, const struct event *event);

void timeline_prepare_annotations(struct timeline *timeline);
/* It passes over other events. */
void timeline_add_annotation(struct timeline *timeline, const struct event *event);

void timeline_add_samples(struct timeline *timeline);
