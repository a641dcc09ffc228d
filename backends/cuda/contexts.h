/* The devices, contexts and streams that commands went to. None is ever freed. */
#pragma once

#include <pthread.h>

#include "backends/cuda/hooks.h"
#include "utils/base/handle_map.h"
#include "utils/base/pool.h"
#include "utils/device/pending.h"

struct cuda_device {
	struct device *device;
	int primary_references; /* those that were seen */
	const struct cuda_stream *first_stream;
	bool has_several_streams;
	struct busy_set *computing; /* when kernels ran, once it has several streams */
};

/* The thread's context and capture mode, to restore after the tracer's own calls. */
struct cuda_saved_state {
	struct runtime *runtime;
	CUstreamCaptureMode capture_mode;
	bool is_relaxed;
	bool has_pushed;
};

/* It is reused for the next context that gets the same handle. */
struct cuda_context {
	struct cuda_context *next;
	CUcontext handle;

	/* Under the tracer's lock. */
	struct runtime *runtime; /* NULL once the context has gone */
	CUdevice ordinal;
	struct cuda_device *device;
	struct handle_map streams;
	struct cuda_stream *all_streams;
	bool is_independent;	    /* of the device's primary context */
	const void *last_thread;    /* that submitted a command */
	unsigned blocking_commands; /* begun in streams that the legacy one waits for */
	struct pool idle_timers;
	size_t busy_timers;
	size_t cupti_calls; /* those that await their first record */

	/* Held while events are read, and taken before the tracer's lock. */
	pthread_mutex_t polling;
	unsigned generation; /* changed under both locks */
	struct cuda_saved_state saved;
	CUevent anchor; /* a past event, against which the others are placed */
	uint64_t anchor_ns;
};

struct cuda_stream {
	struct pending_queue pending;
	struct cuda_context *context;
	struct cuda_stream *next;
	const void *identity; /* for the timeline */
	bool is_blocking;
	uint64_t asked_in_epoch;
	/* Held from a launch's first event to its second. */
	pthread_mutex_t launching;
	unsigned commands;	/* that have begun */
	CUfunction last_kernel; /* if the last command was an ordinary launch */
	unsigned waits_at_last_kernel;
};

/* These return NULL when out of memory, or if the driver refuses. */
struct cuda_device *cuda_device(CUdevice ordinal);
struct device *cuda_named_device(struct runtime *runtime, CUdevice ordinal);
/* `handle` is not 0, but may be one of the special streams. */
struct cuda_stream *cuda_stream(struct runtime *runtime, CUstream handle);

/* NULL if there is none. */
CUcontext cuda_current_context(struct runtime *runtime);
/* Of its device's primary context. */
bool cuda_context_is_independent(CUcontext handle);
bool cuda_context_is_pollable_here(const struct cuda_context *context);

/* Append-only, so it can be walked without a lock. */
struct cuda_context *cuda_contexts_first(void);

/* Makes the context current, if there is one, and lets the thread query events beside a capture. */
struct cuda_saved_state cuda_enter_context(struct runtime *runtime, CUcontext context);
void cuda_leave_context(struct cuda_saved_state saved);
