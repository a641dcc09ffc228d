/* Work gets its scripted times when it is submitted, and finishes later, in real time. */
#include "integration_tests/drivers/cuda/driver.h"
#include "utils/format/clock.h"

/* A real queue is about as long. */
#define QUEUE_LENGTH 1024

static CUstream streams;
static uint64_t device_times[DEVICE_COUNT] = { 1000000, 5000000 };
static uint64_t latency_ns = 20000000;

CUstream streams_first(void)
{
	return streams;
}

void test_set_latency(uint64_t ns)
{
	latency_ns = ns;
}

static bool takes_real_time;

void test_take_real_time(void)
{
	takes_real_time = true;
}

void driver_take_time(uint64_t ns)
{
	if (takes_real_time)
		nanosleep(&(struct timespec){ (time_t)(ns / 1000000000), (long)(ns % 1000000000) },
			  NULL);
}

void test_skip_time(uint64_t ns)
{
	for (int i = 0; i < DEVICE_COUNT; i++)
		device_times[i] += ns;
}

CUstream stream_create(CUcontext context, bool is_blocking)
{
	CUstream stream = malloc(sizeof(*stream));

	*stream = (struct CUstream_st){ .next = streams,
					.context = context,
					.life = context->life,
					.is_blocking = is_blocking,
					.is_idle = true };
	return streams = stream;
}

CUresult stream_find(CUstream *stream, bool per_thread)
{
	static __thread CUstream own;
	CUcontext context = current_context();

	if (!*stream)
		*stream = per_thread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
	if (*stream != CU_STREAM_LEGACY && *stream != CU_STREAM_PER_THREAD)
		return (*stream)->is_destroyed || (*stream)->life != (*stream)->context->life
			       ? CUDA_ERROR_INVALID_HANDLE
			       : CUDA_SUCCESS;
	if (!context)
		return CUDA_ERROR_INVALID_CONTEXT;
	if (*stream == CU_STREAM_PER_THREAD &&
	    (!own || own->context != context || own->life != context->life))
		own = stream_create(context, true);
	*stream = *stream == CU_STREAM_LEGACY ? context->legacy : own;
	return CUDA_SUCCESS;
}

CUresult stream_use(CUstream *stream, bool per_thread)
{
	TRY(stream_find(stream, per_thread));
	if (*stream == (*stream)->context->legacy)
		return capture_allows_legacy_stream((*stream)->context, true);
	return (*stream)->capture && (*stream)->capture->is_invalid
		       ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED
		       : CUDA_SUCCESS;
}

uint64_t stream_time(CUstream stream)
{
	uint64_t now = device_times[stream->context->device];

	if (stream->is_idle && stream->time < now)
		stream->time = now;
	stream->is_idle = false;
	return stream->time;
}

/* NOLINTNEXTLINE(misc-no-recursion): streams wait for each other */
static bool finish_up_to(CUstream stream, uint64_t sequence)
{
	if (stream->gate && __atomic_load_n(stream->gate, __ATOMIC_ACQUIRE) >= stream->gate_value)
		stream->gate = NULL;
	if (stream->awaited && finish_up_to(stream->awaited, stream->awaited_sequence))
		stream->awaited = NULL;

	bool is_held = (stream->gate || stream->awaited) && sequence >= stream->gate_sequence;
	uint64_t reached = is_held ? stream->gate_sequence - 1 : sequence;

	if (stream->finished < reached)
		stream->finished = reached;
	return !is_held;
}

bool stream_has_finished(CUstream stream, uint64_t sequence)
{
	if (stream->finished < sequence &&
	    (!latency_ns || clock_monotonic_ns() >= stream->finishes_at))
		finish_up_to(stream, stream->submitted);
	return stream->finished >= sequence;
}

bool test_is_finished(const struct test_work *work)
{
	CUresult entered __attribute__((cleanup(driver_leave))) = driver_enter();

	return !entered && stream_has_finished(work->stream, work->sequence);
}

bool test_context_has_ended(const struct test_work *work)
{
	CUresult entered __attribute__((cleanup(driver_leave))) = driver_enter();

	(void)entered;
	return work->stream->life != work->stream->context->life;
}

void stream_wait(CUstream stream, uint64_t sequence)
{
	uint64_t *now = &device_times[stream->context->device];

	while (!finish_up_to(stream, sequence))
		driver_pause();
	if (sequence == stream->submitted && *now < stream->time)
		*now = stream->time;
}

CUresult stream_submit(CUstream stream, bool per_thread, struct test_work work)
{
	TRY(stream_use(&stream, per_thread));
	if (stream->capture) {
		if (stream->capture->count == MAX_NODES)
			return CUDA_ERROR_OUT_OF_MEMORY;
		stream->capture->nodes[stream->capture->count++] = work;
		return CUDA_SUCCESS;
	}
	counts.dependent_overlaps += work.is_dependent && stream->ends_with_kernel;
	stream->ends_with_kernel = work.kernel;
	work.start = stream_time(stream);
	work.end = stream->time += work.kernel ? KERNEL_NS(work.grid[0]) : TRANSFER_NS(work.bytes);
	/* As the branches of a graph do. */
	if (work.is_in_graph && getenv("TEST_CUDA_OVERLAP_NODES"))
		stream->time -= (work.end - work.start) / 2;
	work.device = stream->context->device;
	work.stream = stream;
	work.sequence = ++stream->submitted;
	if (latency_ns)
		stream->finishes_at = clock_monotonic_ns() + latency_ns;
	if (stream->submitted > stream->finished + QUEUE_LENGTH)
		finish_up_to(stream, stream->submitted - QUEUE_LENGTH);
	if (observer)
		observer->work_submitted(&work);
	return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *phStream, unsigned Flags)
{
	ENTER();
	if (!current_context())
		return CUDA_ERROR_INVALID_CONTEXT;
	*phStream = stream_create(current_context(), !(Flags & CU_STREAM_NON_BLOCKING));
	return CUDA_SUCCESS;
}

CUresult cuStreamDestroy_v2(CUstream hStream)
{
	ENTER();
	TRY(stream_find(&hStream, false));
	hStream->is_destroyed = true;
	return CUDA_SUCCESS;
}

void test_revive_stream(CUstream stream)
{
	stream->is_destroyed = false;
}

CUresult cuStreamGetCtx(CUstream hStream, CUcontext *pctx)
{
	ENTER();
	TRY(stream_find(&hStream, false));
	*pctx = hStream->context;
	return CUDA_SUCCESS;
}

CUresult cuStreamGetFlags(CUstream hStream, unsigned *flags)
{
	ENTER();
	TRY(stream_find(&hStream, false));
	*flags = hStream->is_blocking ? CU_STREAM_DEFAULT : CU_STREAM_NON_BLOCKING;
	return CUDA_SUCCESS;
}

static CUresult ask(CUstream stream, bool per_thread, bool waits)
{
	TRY(stream_use(&stream, per_thread));
	if (stream->capture) {
		stream->capture->is_invalid = true;
		return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
	}
	TRY(capture_allows_unsafe_call());
	counts.waits += waits;
	if (waits) {
		stream_wait(stream, stream->submitted);
		stream->is_idle = true;
	}
	return stream_has_finished(stream, stream->submitted) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

WITH_VARIANT(cuStreamSynchronize, _ptsz, (CUstream hStream), ask(hStream, per_thread, true))
WITH_VARIANT(cuStreamQuery, _ptsz, (CUstream hStream), ask(hStream, per_thread, false))

CUresult cuStreamWaitValue32_v2(CUstream stream, CUdeviceptr addr, cuuint32_t value, unsigned flags)
{
	ENTER();
	TRY(stream_use(&stream, false));
	stream->gate = (const uint32_t *)addr;
	stream->gate_value = value;
	stream->gate_sequence = ++stream->submitted;
	return CUDA_SUCCESS;
}
