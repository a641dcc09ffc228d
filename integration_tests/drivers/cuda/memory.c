/* Device memory is the host's. Only the copies that name their direction move any bytes. */
#include "integration_tests/drivers/cuda/driver.h"

#define MAX_ALLOCATIONS 64

static struct allocation {
	CUdeviceptr start;
	size_t size;
	CUmemorytype type;
} allocations[MAX_ALLOCATIONS];

static CUmemorytype type_at(CUdeviceptr address)
{
	for (unsigned i = 0; i < MAX_ALLOCATIONS; i++)
		if (address - allocations[i].start < allocations[i].size)
			return allocations[i].type;
	return 0;
}

static bool is_device_memory(CUdeviceptr address)
{
	return type_at(address) == CU_MEMORYTYPE_DEVICE;
}

static CUresult allocate(void *result, size_t size, CUmemorytype type)
{
	ENTER();
	TRY(capture_allows_unsafe_call());
	driver_take_time(SLOW_CALL_NS);
	for (unsigned i = 0; i < MAX_ALLOCATIONS; i++)
		if (!allocations[i].size) {
			allocations[i] =
				(struct allocation){ (CUdeviceptr)calloc(1, size), size, type };
			*(CUdeviceptr *)result = allocations[i].start;
			return CUDA_SUCCESS;
		}
	return CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult release(CUdeviceptr start)
{
	ENTER();
	driver_take_time(SLOW_CALL_NS);
	for (unsigned i = 0; i < MAX_ALLOCATIONS; i++)
		if (allocations[i].size && allocations[i].start == start) {
			free((void *)start);
			allocations[i].size = 0;
			return CUDA_SUCCESS;
		}
	return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemAlloc_v2(CUdeviceptr *dptr, size_t bytesize)
{
	return allocate(dptr, bytesize, CU_MEMORYTYPE_DEVICE);
}

CUresult cuMemAllocManaged(CUdeviceptr *dptr, size_t bytesize, unsigned flags)
{
	return allocate(dptr, bytesize, CU_MEMORYTYPE_DEVICE);
}

CUresult cuMemAllocHost_v2(void **pp, size_t bytesize)
{
	return allocate(pp, bytesize, CU_MEMORYTYPE_HOST);
}

/* Its size has 32 bits. Debian's libomptarget 14 needs the name to exist. */
CUresult cuMemAllocHost(void **pp, unsigned bytesize)
{
	return allocate(pp, bytesize, CU_MEMORYTYPE_HOST);
}

CUresult cuMemFree_v2(CUdeviceptr dptr)
{
	return release(dptr);
}

CUresult cuMemFreeHost(void *p)
{
	return release((CUdeviceptr)p);
}

CUresult cuMemAllocAsync(CUdeviceptr *dptr, size_t bytesize, CUstream hStream)
{
	return allocate(dptr, bytesize, CU_MEMORYTYPE_DEVICE);
}

CUresult cuMemFreeAsync(CUdeviceptr dptr, CUstream hStream)
{
	return release(dptr);
}

/* Physical memory is only a handle, and what is mapped cannot be used. */
CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
		     const CUmemAllocationProp *prop, unsigned long long flags)
{
	static CUmemGenericAllocationHandle latest;

	ENTER();
	*handle = ++latest;
	return CUDA_SUCCESS;
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle)
{
	return CUDA_SUCCESS;
}

CUresult cuMemMap(CUdeviceptr ptr, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
		  unsigned long long flags)
{
	return CUDA_SUCCESS;
}

CUresult cuMemUnmap(CUdeviceptr ptr, size_t size)
{
	return CUDA_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned numAttributes, CUpointer_attribute *attributes,
				void **data, CUdeviceptr ptr)
{
	ENTER();
	for (unsigned i = 0; i < numAttributes; i++) {
		if (attributes[i] != CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
			return CUDA_ERROR_INVALID_VALUE;
		*(unsigned *)data[i] = type_at(ptr);
	}
	return CUDA_SUCCESS;
}

CUresult cuArray3DCreate_v2(CUarray *pHandle, const CUDA_ARRAY3D_DESCRIPTOR *pAllocateArray)
{
	ENTER();
	*pHandle = memcpy(malloc(sizeof(*pAllocateArray)), pAllocateArray, sizeof(*pAllocateArray));
	return CUDA_SUCCESS;
}

CUresult cuArray3DGetDescriptor_v2(CUDA_ARRAY3D_DESCRIPTOR *pArrayDescriptor, CUarray hArray)
{
	ENTER();
	memcpy(pArrayDescriptor, hArray, sizeof(*pArrayDescriptor));
	return CUDA_SUCCESS;
}

static CUresult transfer(bool from_device, bool to_device, size_t bytes, CUstream stream,
			 bool per_thread)
{
	if (bytes >> 40)
		return CUDA_ERROR_INVALID_VALUE;
	driver_take_time(TRANSFER_NS(bytes));
	return stream_submit(stream, per_thread,
			     (struct test_work){ .bytes = bytes,
						 .from_device = from_device,
						 .to_device = to_device });
}

static CUresult move(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream,
		     bool per_thread)
{
	if (!to || !from)
		return CUDA_ERROR_INVALID_VALUE;
	TRY(transfer(is_device_memory(from), is_device_memory(to), bytes, stream, per_thread));
	memmove((void *)to, (const void *)from, bytes);
	return CUDA_SUCCESS;
}

static CUresult then_wait(CUresult status, bool per_thread)
{
	CUstream stream = NULL;

	TRY(status);
	TRY(stream_find(&stream, per_thread));
	stream_wait(stream, stream->submitted);
	return CUDA_SUCCESS;
}

static CUresult fill(size_t bytes, CUstream stream, bool per_thread)
{
	return stream_submit(stream, per_thread,
			     (struct test_work){ .bytes = bytes, .is_fill = true });
}

static bool is_on_device(CUmemorytype type, CUdeviceptr address)
{
	return type == CU_MEMORYTYPE_UNIFIED ? is_device_memory(address)
					     : type != CU_MEMORYTYPE_HOST;
}

#define DESCRIBED(depth, stream)                                                 \
	(!pCopy ? CUDA_ERROR_INVALID_VALUE                                       \
		: transfer(is_on_device(pCopy->srcMemoryType, pCopy->srcDevice), \
			   is_on_device(pCopy->dstMemoryType, pCopy->dstDevice), \
			   pCopy->WidthInBytes * pCopy->Height * (depth), stream, per_thread))
#define MOVE(to, from, stream) \
	move((CUdeviceptr)(to), (CUdeviceptr)(from), ByteCount, stream, per_thread)

/* clang-format off */
WITH_VARIANT(cuMemcpy, _ptds, (CUdeviceptr dst, CUdeviceptr src, size_t ByteCount),
	then_wait(MOVE(dst, src, NULL), per_thread))
WITH_VARIANT(cuMemcpyAsync, _ptsz, (CUdeviceptr dst, CUdeviceptr src, size_t ByteCount, CUstream hStream),
	MOVE(dst, src, hStream))
WITH_VARIANT(cuMemcpyHtoD_v2, _ptds, (CUdeviceptr dstDevice, const void *srcHost, size_t ByteCount),
	then_wait(MOVE(dstDevice, srcHost, NULL), per_thread))
WITH_VARIANT(cuMemcpyDtoH_v2, _ptds, (void *dstHost, CUdeviceptr srcDevice, size_t ByteCount),
	then_wait(MOVE(dstHost, srcDevice, NULL), per_thread))
WITH_VARIANT(cuMemcpyHtoDAsync_v2, _ptsz,
	(CUdeviceptr dstDevice, const void *srcHost, size_t ByteCount, CUstream hStream),
	MOVE(dstDevice, srcHost, hStream))
WITH_VARIANT(cuMemcpyDtoHAsync_v2, _ptsz,
	(void *dstHost, CUdeviceptr srcDevice, size_t ByteCount, CUstream hStream),
	MOVE(dstHost, srcDevice, hStream))
WITH_VARIANT(cuMemcpyDtoDAsync_v2, _ptsz,
	(CUdeviceptr dstDevice, CUdeviceptr srcDevice, size_t ByteCount, CUstream hStream),
	MOVE(dstDevice, srcDevice, hStream))
WITH_VARIANT(cuMemcpyPeerAsync, _ptsz,
	(CUdeviceptr dstDevice, CUcontext dstContext, CUdeviceptr srcDevice, CUcontext srcContext,
	 size_t ByteCount, CUstream hStream),
	MOVE(dstDevice, srcDevice, hStream))
WITH_VARIANT(cuMemcpyAtoH_v2, _ptds, (void *dstHost, CUarray srcArray, size_t srcOffset, size_t ByteCount),
	then_wait(transfer(true, false, ByteCount, NULL, per_thread), per_thread))
WITH_VARIANT(cuMemcpyDtoA_v2, _ptds,
	(CUarray dstArray, size_t dstOffset, CUdeviceptr srcDevice, size_t ByteCount),
	transfer(true, true, ByteCount, NULL, per_thread))
WITH_VARIANT(cuMemcpy2D_v2, _ptds, (const CUDA_MEMCPY2D *pCopy), then_wait(DESCRIBED(1, NULL), per_thread))
WITH_VARIANT(cuMemcpy2DAsync_v2, _ptsz, (const CUDA_MEMCPY2D *pCopy, CUstream hStream), DESCRIBED(1, hStream))
WITH_VARIANT(cuMemcpy3DAsync_v2, _ptsz, (const CUDA_MEMCPY3D *pCopy, CUstream hStream),
	DESCRIBED(pCopy->Depth, hStream))
WITH_VARIANT(cuMemcpy3DPeer, _ptds, (const CUDA_MEMCPY3D_PEER *pCopy), DESCRIBED(pCopy->Depth, NULL))
WITH_VARIANT(cuMemsetD8_v2, _ptds, (CUdeviceptr dstDevice, unsigned char uc, size_t N), fill(N, NULL, per_thread))
WITH_VARIANT(cuMemsetD32Async, _ptsz, (CUdeviceptr dstDevice, unsigned ui, size_t N, CUstream hStream),
	fill(4 * N, hStream, per_thread))
WITH_VARIANT(cuMemsetD2D16Async, _ptsz,
	(CUdeviceptr dstDevice, size_t dstPitch, unsigned short us, size_t Width, size_t Height, CUstream hStream),
	fill(2 * Width * Height, hStream, per_thread))
/* clang-format on */

/* CUPTI has no copy record for it. */
CUresult cuMemPrefetchAsync(CUdeviceptr devPtr, size_t count, CUdevice dstDevice, CUstream hStream)
{
	ENTER();

	const struct test_observer *watching = observer;

	observer = NULL;

	CUresult status = transfer(false, false, count, hStream, false);

	observer = watching;
	return status;
}

#if CUDA_VERSION >= 12080
CUresult cuMemcpyBatchAsync(CUdeviceptr *dsts, CUdeviceptr *srcs, size_t *sizes, size_t count,
			    CUmemcpyAttributes *attrs, size_t *attrsIdxs, size_t numAttrs,
			    size_t *failIdx, CUstream hStream)
{
	ENTER();
	if (!hStream || !dsts || !srcs || !sizes || count > 1000)
		return CUDA_ERROR_INVALID_VALUE;
	for (size_t i = 0; i < count; i++)
		TRY(move(dsts[i], srcs[i], sizes[i], hStream, false));
	return CUDA_SUCCESS;
}

static bool operand_is_on_device(const CUmemcpy3DOperand *operand)
{
	return operand->type == CU_MEMCPY_OPERAND_TYPE_ARRAY ||
	       is_device_memory(operand->op.ptr.ptr);
}

/* Only a destination may be an array here, and its channels are floats. */
CUresult cuMemcpy3DBatchAsync(size_t numOps, CUDA_MEMCPY3D_BATCH_OP *opList, size_t *failIdx,
			      unsigned long long flags, CUstream hStream)
{
	ENTER();
	for (const CUDA_MEMCPY3D_BATCH_OP *op = opList; op < opList + numOps; op++) {
		size_t bytes = op->extent.width * op->extent.height * op->extent.depth;

		if (op->dst.type == CU_MEMCPY_OPERAND_TYPE_ARRAY)
			bytes *= sizeof(float) *
				 ((CUDA_ARRAY3D_DESCRIPTOR *)op->dst.op.array.array)->NumChannels;
		TRY(transfer(operand_is_on_device(&op->src), operand_is_on_device(&op->dst), bytes,
			     hStream, false));
	}
	return CUDA_SUCCESS;
}
#endif
