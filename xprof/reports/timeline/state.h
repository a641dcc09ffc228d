/* What the parts of the timeline share. */
#pragma once

#include "xprof/model/job/job_data.h"
#include "xprof/model/messages/pairing.h"
#include "xprof/model/spans/spans.h"
#include "xprof/reports/timeline/perfetto.h"

struct timeline {
	const struct report_request *request;
	const struct job_data *job;
	FILE *stream;
	struct perfetto writer;
	struct buffer text;	 /* of one argument or title */
	struct index used_ids;	 /* of processes and threads, as the viewer gets them */
	uint32_t substitute_ids; /* how many were given out */
	struct pairing *pairing; /* NULL until the first message */

	/* The rest is of the run that is being added. */
	const struct trace *trace;
	struct index processes, threads, stacks;
	struct span_states call_tracks;
	struct type_names **type_names; /* by the index of an event type */

	struct index devices, device_names, queues, commands;
	ARRAY(struct queue_track *) all_queues;
	size_t remembered_slices; /* by all lanes */
	uint64_t *command_labels;

	struct index memory_tracks;

	struct index annotations;
	struct span_states open_lanes;

	struct index samples, sample_groups;
	ARRAY(struct sample_track *) all_samples;

	struct span_states reading_tracks;
	uint64_t readings_group;
};

static inline uint64_t timeline_ns(const struct timeline *timeline, uint64_t ticks)
{
	return run_clock_ns(&timeline->trace->clock, ticks);
}

/* tracks.c */

void timeline_begin_tracks(struct timeline *timeline);
uint64_t timeline_process_track(struct timeline *timeline, uint32_t pid);
uint64_t timeline_thread_track(struct timeline *timeline, uint32_t pid, uint32_t tid);

/* A slice's argument. It is made before the slice is begun; for a stack of 0 it adds nothing. */
struct stack_argument {
	uint64_t name, text;
};

struct stack_argument timeline_stack(struct timeline *timeline, uint64_t id);
void timeline_add_stack(struct timeline *timeline, struct stack_argument stack);

/* calls.c */

void timeline_begin_calls(struct timeline *timeline);
void timeline_add_call(struct timeline *timeline, const struct span *span);
/* To the slice that is being written. */
void timeline_add_argument(struct timeline *timeline, uint64_t name,
			   const struct argument *argument);

void timeline_begin_commands(struct timeline *timeline);
void timeline_add_command(struct timeline *timeline, const struct span *span);
void timeline_end_commands(struct timeline *timeline);

void timeline_begin_annotations(struct timeline *timeline);
void timeline_add_annotation(struct timeline *timeline, const struct span *span);

void timeline_add_allocation(struct timeline *timeline, const struct span *span);

void timeline_add_reading(struct timeline *timeline, const struct span *span);

void timeline_add_message(struct timeline *timeline, const struct span *span);
void timeline_end_messages(struct timeline *timeline);

struct job_analysis;
void timeline_add_critical_path(struct timeline *timeline, struct job_analysis *analysis);

void timeline_begin_samples(struct timeline *timeline);
void timeline_add_sample(struct timeline *timeline, const struct span *span);
void timeline_end_samples(struct timeline *timeline);
