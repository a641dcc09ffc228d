#include "integration_tests/drivers/cuda/driver.h"

#define MAX_DEPTH 8

static struct CUctx_st primaries[DEVICE_COUNT];
static __thread CUcontext stack[MAX_DEPTH];
static __thread unsigned depth;
/* As a real allocator might, the next context gets the handle of the last that was destroyed. */
static CUcontext destroyed;

CUcontext current_context(void)
{
	return depth && stack[depth - 1]->is_active ? stack[depth - 1] : NULL;
}

static void activate(CUcontext context, CUdevice device)
{
	context->device = device;
	context->is_active = true;
	context->legacy = stream_create(context, true);
}

static void deactivate(CUcontext context)
{
	context->is_active = false;
	context->life++;
}

static CUresult push(CUcontext context)
{
	if (!context || !context->is_active)
		misuse("a context was made current after its end");
	if (depth == MAX_DEPTH)
		misuse("contexts are pushed and not popped");
	stack[depth++] = context;
	return CUDA_SUCCESS;
}

CUresult cuCtxCreate_v2(CUcontext *pctx, unsigned flags, CUdevice dev)
{
	ENTER();
	*pctx = destroyed ? destroyed : calloc(1, sizeof(**pctx));
	destroyed = NULL;
	activate(*pctx, dev);
	return push(*pctx);
}

CUresult cuCtxDestroy_v2(CUcontext ctx)
{
	ENTER();
	if (!ctx || !ctx->is_active || ctx == &primaries[ctx->device])
		return CUDA_ERROR_INVALID_CONTEXT;
	depth -= current_context() == ctx;
	deactivate(destroyed = ctx);
	return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent_v2(CUcontext ctx)
{
	ENTER();
	return push(ctx);
}

CUresult cuCtxPopCurrent_v2(CUcontext *pctx)
{
	ENTER();
	if (!depth)
		return CUDA_ERROR_INVALID_CONTEXT;
	depth--;
	if (pctx)
		*pctx = stack[depth];
	return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext ctx)
{
	ENTER();
	depth -= depth > 0;
	return ctx ? push(ctx) : CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *pctx)
{
	ENTER();
	*pctx = depth ? stack[depth - 1] : NULL;
	return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device)
{
	ENTER();
	if (!current_context())
		return CUDA_ERROR_INVALID_CONTEXT;
	*device = current_context()->device;
	return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void)
{
	ENTER();

	CUcontext context = current_context();

	if (!context)
		return CUDA_ERROR_INVALID_CONTEXT;
	TRY(capture_allows_unsafe_call());
	counts.waits++;
	for (CUstream stream = streams_first(); stream; stream = stream->next)
		if (stream->context == context && stream->life == context->life) {
			stream_wait(stream, stream->submitted);
			stream->is_idle = true;
		}
	return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev)
{
	ENTER();
	*pctx = &primaries[dev];
	primaries[dev].references++;
	if (!primaries[dev].is_active)
		activate(*pctx, dev);
	return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice dev)
{
	ENTER();
	if (!primaries[dev].references)
		return CUDA_ERROR_INVALID_CONTEXT;
	if (!--primaries[dev].references)
		deactivate(&primaries[dev]);
	return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice dev)
{
	ENTER();
	deactivate(&primaries[dev]);
	return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice dev, unsigned *flags, int *active)
{
	ENTER();
	*flags = 0;
	*active = primaries[dev].is_active;
	return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice dev, unsigned flags)
{
	ENTER();
	return primaries[dev].is_active ? CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE : CUDA_SUCCESS;
}

CUresult cuCtxGetLimit(size_t *pvalue, CUlimit limit)
{
	ENTER();
	*pvalue = 1 << 20;
	return CUDA_SUCCESS;
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value)
{
	return CUDA_ERROR_UNSUPPORTED_LIMIT;
}

CUresult cuCtxEnablePeerAccess(CUcontext peerContext, unsigned Flags)
{
	return CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
}
