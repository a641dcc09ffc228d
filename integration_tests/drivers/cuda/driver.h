/*
 * A CUDA driver for tests, written from NVIDIA's documentation. It runs no kernel: it keeps order
 * and scripted times, applies the rules of stream capture, and ends the process when it is misused.
 */
#pragma once

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
#include "headers/cuda_api.h"
#include "integration_tests/drivers/cuda/controls.h"
#pragma GCC visibility pop

#define DEVICE_COUNT 2
#define MAX_NODES 64

struct CUgraph_st {
	unsigned count;
	struct test_work nodes[MAX_NODES];
	/* While it is captured. */
	struct CUgraph_st *next;
	CUstreamCaptureMode mode;
	pthread_t thread;
	bool is_invalid;
};

/* Nothing is freed, so that a stale handle is recognised. */
struct CUstream_st {
	struct CUstream_st *next;
	CUcontext context;
	unsigned life; /* its context's, when it was made */
	bool is_destroyed, is_blocking;
	bool is_idle; /* its next operation starts at the device's time, and not after the last */
	bool ends_with_kernel;
	uint64_t time;
	uint64_t submitted, finished, finishes_at;
	const volatile uint32_t *gate;
	uint32_t gate_value;
	uint64_t gate_sequence;
	struct CUstream_st *awaited;
	uint64_t awaited_sequence;
	CUgraph capture;
};

struct CUctx_st {
	CUdevice device;
	bool is_active;
	unsigned life; /* a primary context keeps its handle from one to the next */
	int references;
	CUstream legacy;
};

extern const struct test_observer *observer;
extern struct test_counts counts;

CUresult driver_enter(void);
void driver_leave(const CUresult *unused);
_Noreturn void misuse(const char *what);

/* The start of every function. */
#define ENTER()                                                                   \
	CUresult entered __attribute__((cleanup(driver_leave))) = driver_enter(); \
	if (entered)                                                              \
	return entered

#define TRY(call)                        \
	do {                             \
		CUresult tried = (call); \
		if (tried)               \
			return tried;    \
	} while (0)

/* Defines a function and its per-thread variant. `body` can use `per_thread`. */
#define WITH_VARIANT(name, suffix, parameters, body) \
	CUresult name parameters                     \
	{                                            \
		const bool per_thread = false;       \
		ENTER();                             \
		return body;                         \
	}                                            \
	CUresult name##suffix parameters             \
	{                                            \
		const bool per_thread = true;        \
		ENTER();                             \
		return body;                         \
	}

#define SLOW_CALL_NS 1000000

/* Only after test_take_real_time(). */
void driver_take_time(uint64_t ns);
void driver_pause(void);
CUcontext current_context(void);

CUstream stream_create(CUcontext context, bool is_blocking);
/* Resolves the special handles. */
CUresult stream_find(CUstream *stream, bool per_thread);
/* Also applies the rules for using a stream beside a capture. */
CUresult stream_use(CUstream *stream, bool per_thread);
CUresult stream_submit(CUstream stream, bool per_thread, struct test_work work);
uint64_t stream_time(CUstream stream);
bool stream_has_finished(CUstream stream, uint64_t sequence);
void stream_wait(CUstream stream, uint64_t sequence);
CUstream streams_first(void);

/* For a call that a capture may prohibit, and that then invalidates it. */
CUresult capture_allows_unsafe_call(void);
CUresult capture_allows_legacy_stream(CUcontext context, bool invalidates);
