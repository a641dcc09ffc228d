/* Stream capture, its rules, and the graphs that it makes. */
#include "integration_tests/drivers/cuda/driver.h"

static CUgraph captures;
static __thread CUstreamCaptureMode thread_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

CUresult capture_allows_unsafe_call(void)
{
	CUresult status = CUDA_SUCCESS;

	for (CUgraph each = captures; each && thread_mode != CU_STREAM_CAPTURE_MODE_RELAXED;
	     each = each->next) {
		bool prohibits = pthread_equal(each->thread, pthread_self())
					 ? each->mode != CU_STREAM_CAPTURE_MODE_RELAXED
					 : each->mode == CU_STREAM_CAPTURE_MODE_GLOBAL &&
						   thread_mode == CU_STREAM_CAPTURE_MODE_GLOBAL;

		if (prohibits) {
			each->is_invalid = true;
			status = CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
		}
	}
	return status;
}

CUresult capture_allows_legacy_stream(CUcontext context, bool invalidates)
{
	for (CUstream stream = captures ? streams_first() : NULL; stream; stream = stream->next)
		if (stream->capture && stream->is_blocking && stream->context == context) {
			stream->capture->is_invalid |= invalidates;
			return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
		}
	return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
	ENTER();

	CUstreamCaptureMode previous = thread_mode;

	thread_mode = *mode;
	*mode = previous;
	return CUDA_SUCCESS;
}

static CUresult ask(CUstream stream, bool per_thread, CUstreamCaptureStatus *status)
{
	TRY(stream_find(&stream, per_thread));
	if (stream == stream->context->legacy)
		TRY(capture_allows_legacy_stream(stream->context, false));
	*status = !stream->capture		? CU_STREAM_CAPTURE_STATUS_NONE
		  : stream->capture->is_invalid ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
						: CU_STREAM_CAPTURE_STATUS_ACTIVE;
	return CUDA_SUCCESS;
}

static CUresult begin(CUstream stream, bool per_thread, CUstreamCaptureMode mode)
{
	TRY(stream_find(&stream, per_thread));
	if (stream == stream->context->legacy)
		return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
	if (stream->capture)
		return CUDA_ERROR_ILLEGAL_STATE;
	stream->capture = malloc(sizeof(*stream->capture));
	*stream->capture =
		(struct CUgraph_st){ .next = captures, .mode = mode, .thread = pthread_self() };
	captures = stream->capture;
	return CUDA_SUCCESS;
}

static CUresult end(CUstream stream, bool per_thread, CUgraph *result)
{
	TRY(stream_find(&stream, per_thread));

	CUgraph graph = stream->capture;
	CUgraph *link = &captures;

	if (!graph)
		return CUDA_ERROR_ILLEGAL_STATE;
	while (*link != graph)
		link = &(*link)->next;
	*link = graph->next;
	for (CUstream each = streams_first(); each; each = each->next)
		if (each->capture == graph)
			each->capture = NULL;
	*result = graph->is_invalid ? NULL : graph;
	return graph->is_invalid ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}

static CUresult run(const struct CUgraph_st *graph, CUstream stream, bool per_thread)
{
	if (!graph)
		return CUDA_ERROR_INVALID_VALUE;
	for (unsigned i = 0; i < graph->count; i++) {
		struct test_work node = graph->nodes[i];

		node.is_in_graph = true;
		TRY(stream_submit(stream, per_thread, node));
	}
	return CUDA_SUCCESS;
}

WITH_VARIANT(cuStreamIsCapturing, _ptsz, (CUstream hStream, CUstreamCaptureStatus *captureStatus),
	     ask(hStream, per_thread, captureStatus))
WITH_VARIANT(cuStreamBeginCapture_v2, _ptsz, (CUstream hStream, CUstreamCaptureMode mode),
	     begin(hStream, per_thread, mode))
WITH_VARIANT(cuStreamEndCapture, _ptsz, (CUstream hStream, CUgraph *phGraph),
	     end(hStream, per_thread, phGraph))
WITH_VARIANT(cuGraphLaunch, _ptsz, (CUgraphExec hGraph, CUstream hStream),
	     run((CUgraph)hGraph, hStream, per_thread))

CUresult cuGraphInstantiateWithFlags(CUgraphExec *phGraphExec, CUgraph hGraph,
				     unsigned long long flags)
{
	ENTER();
	*phGraphExec = (CUgraphExec)hGraph;
	return CUDA_SUCCESS;
}

CUresult cuGraphGetNodes(CUgraph hGraph, CUgraphNode *nodes, size_t *numNodes)
{
	ENTER();
	if (!numNodes)
		return CUDA_ERROR_INVALID_VALUE;
	if (!nodes || *numNodes > hGraph->count)
		*numNodes = hGraph->count;
	for (size_t i = 0; nodes && i < *numNodes; i++)
		nodes[i] = (CUgraphNode)(0x100 + i);
	return CUDA_SUCCESS;
}
