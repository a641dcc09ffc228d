/* What the CUDA test driver offers beyond CUDA: to test programs, and to the test CUPTI. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The scripted durations. */
#define KERNEL_NS(grid_x) (1000ull * (unsigned)(grid_x))
#define TRANSFER_NS(bytes) (500ull + (bytes))
#define LOADING_NS 5000000ull
#define FUTURE_VERSION 99000

struct CUstream_st;

struct test_counts {
	long waits;  /* calls that block until the device has finished */
	long pauses; /* of calls that are blocked */
	long events_created;
	long events_recorded;
	long elapsed_queries;
	long dependent_overlaps; /* launches that asked to overlap a kernel, with no event between
				  */
};

struct test_counts test_counts(void);
/* The devices stay idle for so long. */
void test_skip_time(uint64_t ns);
/* Work finishes so much real time after its stream's last submission, unless it is waited for. */
void test_set_latency(uint64_t ns);
/* From now on a copy's call takes its scripted time, and one that allocates, frees or loads 1 ms.
 */
void test_take_real_time(void);
/* Every later call fails, as after a kernel's illegal access. */
void test_fault(void);
/* A launch that no public function has made. */
void test_launch_privately(const char *kernel);

/* As if the device had launched a graph of this kernel and a fill of 64 bytes. */
void test_launch_graph_from_device(const char *kernel);
bool test_is_initialised(void);
/* As if a new stream had been given the handle of this destroyed one. */
void test_revive_stream(struct CUstream_st *stream);

struct test_work {
	const char *kernel; /* NULL for a transfer */
	unsigned grid[3], block[3];
	size_t bytes;
	bool is_fill, from_device, to_device, is_in_graph, is_device_launched, is_dependent;
	/* Set when it is submitted. */
	uint64_t start, end;
	int device;
	struct CUstream_st *stream;
	uint64_t sequence;
};

struct test_observer {
	void (*call_begins)(void);
	void (*work_submitted)(const struct test_work *work);
};

void test_observe(const struct test_observer *observer);
bool test_is_finished(const struct test_work *work);
bool test_context_has_ended(const struct test_work *work);
