# What the CUDA driver's headers cannot say. docs/generator.md explains each key.
header: headers/cuda_api.h
hooks_header: backends/cuda/hooks.h
declared_in: [cuda.h, cudaProfiler.h]
prefixes: [cu]
exported: {declared_in: [cuda.h, cudaProfiler.h]}

# In a variant, stream 0 is the thread's own.
revisions:
  functions: '(?P<base>\w+?)(_v(?P<revision>\d+))?(?P<variant>_ptsz|_ptds)?'
  typedefs: 'PFN_(?P<base>\w+?)_v(?P<since>\d+)(?P<variant>_ptsz|_ptds)?'

status:
  type: CUresult
  success: [CUDA_SUCCESS, CUDA_ERROR_NOT_READY]
  no_runtime: CUDA_ERROR_NOT_INITIALIZED

# Functions and parameters that only some releases of the headers have.
optional: ["cu*CtxRecordEvent", "*Batch*", "*WithAttributes*", cuMemPrefetchAsync_v2*, cuGreenCtx*, "*Enumerate*", cuLogs*,
  cuCheckpoint*, cuDevResource*, cuDevSm*, "*AtomicCapabilities", cuDeviceGetClique*, cuCtxCreate*,
  cuFuncLoad, cuGraphAddNode*, location_out, dependencyData, edgeData, kernels, functions]

roles:
  - {is: compile, names: [cuModuleLoad*, cuLibraryLoad*, cuLinkAdd*, cuLinkComplete, cuFuncLoad]}
  - {is: allocate, names: [cuMemAlloc*, cuMemHostAlloc, cuMemCreate, "cuArray*Create*", cuMipmappedArrayCreate]}
  - {is: free, names: [cuMemFree*, cuMemRelease, "cu*ArrayDestroy"]}
  - {is: transfer, names: [cuMemcpy*, cuMemset*, cuMem*Prefetch*]}
  # cuStreamWait* makes a stream wait, and not the host.
  - {is: submit, names: [cuLaunch*, cuGraphLaunch*, cuStreamWait*]}
  - {is: wait, names: ["cu*Synchronize*"]}
  - {is: poll, names: [cuEventQuery, cuStreamQuery*]}

# A callback may not call CUDA, and queries of a graph would show a wrapper in its place.
unwrapped_callbacks: ["*"]

# UUIDs, handles for other processes and padding are arrays of char, and are not text.
binary_members: [bytes, reserved, pad]

pointers:
  # The application's data, and what only another argument's value explains.
  - {is: address, names: [addr, code, data, dstHost, fatCubin, globalAddress, image, nvSciSyncAttrList,
      osHandle, p, shareableHandle, srcHost, userData, kernelParams, extra, tensorMap, logBuffer,
      location_out, "cuCoredump*.value", cuMemGetHandleForAddressRange.handle],
     except: [cuPointerGetAttributes.data, cuMemRangeGetAttributes.data]}
  - {is: string, names: [cuDeviceGetName.name, cuDeviceGetPCIBusId.pciBusId, "cuLogs*.buffer"]}
  - {is: blob, length: 8, names: [luid]}
  - {is: blob, length: numbytes, direction: in, names: [ptr]}

  - {is: array, length: numDependencies, names: ["cuGraphNodeGetDependencies*.*"],
     except: ["cuGraphNodeGetDependencies*.numDependencies"]}
  - {is: array, length: numDependencies, direction: in, names: [dependencies, dependencyData, from, to, edgeData]}
  - {is: array, length: numDependentNodes, names: [dependentNodes, edgeData]}
  - {is: array, length: numEdges, names: [from, to, edgeData]}
  - {is: array, length: numNodes, names: [nodes]}
  - {is: array, length: numRootNodes, names: [rootNodes]}
  - {is: array, length: numKernels, names: [kernels]}
  - {is: array, length: numFunctions, names: [functions]}
  - {is: array, length: nbGroups, names: ["cuDevSm*.result", "cuDevSm*.groupParams"]}
  - {is: array, length: count, names: ["*AtomicCapabilities.capabilities", "cuDeviceGetClique*.cliqueInfo"]}
  - {is: array, length: count, direction: in, names: [resources, paramArray, paramsArray, mapInfoList, map,
      desc, "*Batch*.dptrs", "*Batch*.dsts", "*Batch*.srcs", "*Batch*.sizes", "*AtomicCapabilities.operations"]}
  - {is: array, length: nbResources, direction: in, names: [resources]}
  - {is: array, length: numOps, direction: in, names: ["*Batch*.opList"]}
  - {is: array, length: numAttrs, direction: in, names: ["*Batch*.attrs*"]}
  - {is: array, length: numPrefetchLocs, direction: in, names: ["*Batch*.prefetchLoc*"]}
  - {is: array, length: numParams, direction: in, names: [paramsArray]}
  - {is: array, length: numExtSems, names: [extSemArray, paramsArray]}
  - {is: array, length: numDevices, direction: in, names: [launchParamsList]}
  - {is: array, length: numAttributes, direction: in, names: [attributes, data, dataSizes]}
  - {is: array, length: numOptions, direction: in, names: [options, optionValues]}
  - {is: array, length: numJitOptions, direction: in, names: [jitOptions*]}
  - {is: array, length: numLibraryOptions, direction: in, names: [libraryOption*]}
  - {is: array, length: tensorRank, names: [globalDim, boxDim, elementStrides]}
  - {is: array, length: 4, direction: in, names: [cuTexRefSetBorderColor.pBorderColor]}
  - {is: array, length: 4, names: [pBorderColor]}
  - {is: address, names: [globalStrides, "pixelBox*"]}

  # Inputs that are not const.
  - {is: value, direction: in, names: ["*WithAttributes*.attr", "*WithAttributes*.op", "cuCheckpoint*.args",
      "cuCtxCreate*.*Params*", "cuGraph*SetParams*.nodeParams", "cuMemPoolImport*.shareData"]}
  - {is: value, direction: inout, names: [cuThreadExchangeStreamCaptureMode.mode, instantiateParams,
      cuGraphAddMemAllocNode.nodeParams, "cuGraphAddNode*.nodeParams"]}
  - {is: value, direction: out, names: [pStr, ppExportTable, "*_out", "*GetName.name"]}
  # Every other pointer leads to one value, if it has a type.
  - {is: value, names: ["*"]}
  - {is: address, names: [handle, handle_out, ptr, value]}

# A function's hooks run in the order of this list.
hooks:
  - {for: [cuInit], before: cuda_initialising(call), after: cuda_initialised(call)}
  - for: [cuGetProcAddress*]
    after: cuda_wrap_answer(call, symbol, cudaVersion, flags, pfn)
  - {for: [cuProfilerStart], before: toggle_from_profiler_api(1)}
  - {for: [cuProfilerStop], before: toggle_from_profiler_api(0)}

  # Contexts and streams
  - {for: [cuCtxCreate*], after: cuda_context_created(pctx)}
  - {for: [cuStreamDestroy*], before: queue_name_end(hStream), after: cuda_stream_destroyed()}
  - {for: [cuGraphInstantiateWithFlags], after: cuda_graph_instantiated(flags)}
  - {for: [cuGraphInstantiateWithParams*], after: cuda_graph_instantiated_with(instantiateParams)}
  - for: [cuStreamBegin*apture*]
    before: cuda_hold_captures()
    after: cuda_allow_captures()
    failed: cuda_allow_captures()
  - {for: [cuCtxDestroy*, cuCtxDetach], before: cuda_context_ends(ctx)}
  - {for: [cuGreenCtxDestroy], before: "cuda_green_context_ends(call, hCtx)"}
  - {for: [cuDevicePrimaryCtxRe*], before: cuda_primary_call_begins(dev)}
  - {for: [cuDevicePrimaryCtxRetain], after: "cuda_primary_changed(call, dev, 1)"}
  - for: [cuDevicePrimaryCtxRelease*]
    before: cuda_primary_may_end(dev)
    after: cuda_primary_changed(call, dev, ONE_LESS)
  - for: [cuDevicePrimaryCtxReset*]
    before: cuda_primary_ends(dev)
    after: cuda_primary_changed(call, dev, 0)
  - {for: [cuDevicePrimaryCtxRe*], after: cuda_primary_call_ends(dev), failed: cuda_primary_call_ends(dev)}

  # Kernels' names
  - {for: [cuModuleGetFunction], after: "cuda_function_found(call, hfunc, name)"}
  - {for: [cuLibraryGetKernel], after: "cuda_kernel_found(call, pKernel, name)"}
  - {for: [cuKernelGetFunction], after: "cuda_function_derived(pFunc, kernel)"}
  - {for: [cuModuleUnload, cuLibraryUnload], before: cuda_forget_kernels()}

  # Device memory
  - {for: [cuCtxDestroy*], after: cuda_context_ended(ctx)}
  - {for: [cuMemAlloc_v2, cuMemAllocManaged], after: "cuda_allocated(call, dptr, bytesize)"}
  - {for: [cuMemAllocPitch_v2], after: "cuda_allocated_rows(call, dptr, pPitch, Height)"}
  - {for: ["cuMemAlloc*Async*"], after: "cuda_allocated_in_stream(call, dptr, bytesize, hStream)"}
  - {for: [cuArrayCreate_v2], after: "cuda_array_created(call, pHandle, pAllocateArray)"}
  - {for: [cuArray3DCreate_v2], after: "cuda_3d_array_created(call, pHandle, pAllocateArray, 1)"}
  - for: [cuMipmappedArrayCreate]
    after: cuda_3d_array_created(call, pHandle, pMipmappedArrayDesc, numMipmapLevels)
  - {for: [cuMemCreate], after: "cuda_physical_memory_created(call, handle, size, prop)"}
  - {for: [cuMemRetainAllocationHandle], after: "cuda_physical_memory_retained(call, handle)"}
  - {for: [cuMemMap], after: "cuda_mapped(call, ptr, size, handle)"}
  - {for: [cuMemUnmap], after: "cuda_unmapped(call, ptr, size)"}
  - for: [cuMemFree_v2, cuMemFreeAsync*]
    state: memory_release
    before: MEMORY_RELEASE_BEGINS(call, state, dptr)
  - for: [cuArrayDestroy]
    state: memory_release
    before: MEMORY_RELEASE_BEGINS(call, state, hArray)
  - for: [cuMipmappedArrayDestroy]
    state: memory_release
    before: MEMORY_RELEASE_BEGINS(call, state, hMipmappedArray)
  - for: [cuMemRelease]
    state: memory_release
    before: MEMORY_RELEASE_BEGINS(call, state, handle)
  - for: [cuMemFree_v2, cuMemFreeAsync*, "cu*ArrayDestroy", cuMemRelease]
    after: memory_release_ends(call, state)
    failed: device_memory_cancel_release(state)

  # Modules and libraries
  - {for: [cuModuleLoadData], after: "cuda_image_loaded(call, module, 1, image, 0, NULL, NULL)"}
  - {for: [cuModuleLoadFatBinary], after: "cuda_image_loaded(call, module, 1, fatCubin, 0, NULL, NULL)"}
  - {for: [cuModuleLoadDataEx], after: "cuda_image_loaded(call, module, 1, image, numOptions, options, optionValues)"}
  - for: [cuLibraryLoadData]
    after: cuda_image_loaded(call, library, 0, code, numJitOptions, jitOptions, jitOptionsValues)
  - {for: [cuModuleLoad], after: "cuda_file_loaded(call, module, 1, fname)"}
  - {for: [cuLibraryLoadFromFile], after: "cuda_file_loaded(call, library, 0, fileName)"}
  - {for: [cuModuleGetFunction], after: "kernel_object_made(call, hmod, name)"}
  - {for: [cuLibraryGetKernel], after: "kernel_object_made(call, library, name)"}

  # --hash-transfers, before a command's first event
  - for: [cuMemcpyHtoD_v2*]
    before: CUDA_HASH_COPY(call, NULL, DIRECTION_H2D, srcHost, dstDevice, ByteCount)
  - for: [cuMemcpyHtoDAsync_v2*]
    before: CUDA_HASH_COPY(call, hStream, DIRECTION_H2D, srcHost, dstDevice, ByteCount)
  - for: [cuMemcpyDtoH_v2*]
    before: CUDA_HASH_COPY(call, NULL, DIRECTION_D2H, srcDevice, dstHost, ByteCount)
  - for: [cuMemcpyDtoHAsync_v2*]
    before: CUDA_HASH_COPY(call, hStream, DIRECTION_D2H, srcDevice, dstHost, ByteCount)
  - for: [cuMemcpy, cuMemcpy_ptds]
    before: CUDA_HASH_COPY(call, NULL, DIRECTION_OTHER, src, dst, ByteCount)
  - for: [cuMemcpyAsync*]
    before: CUDA_HASH_COPY(call, hStream, DIRECTION_OTHER, src, dst, ByteCount)
  - for: [cuMemcpyHtoA_v2*]
    before: cuda_hash_array(call, NULL, DIRECTION_H2D, dstArray, dstOffset, srcHost, ByteCount)
  - for: [cuMemcpyHtoAAsync_v2*]
    before: cuda_hash_array(call, hStream, DIRECTION_H2D, dstArray, dstOffset, srcHost, ByteCount)
  - for: [cuMemcpyAtoH_v2*]
    before: cuda_hash_array(call, NULL, DIRECTION_D2H, srcArray, srcOffset, dstHost, ByteCount)
  - for: [cuMemcpyAtoHAsync_v2*]
    before: cuda_hash_array(call, hStream, DIRECTION_D2H, srcArray, srcOffset, dstHost, ByteCount)
  - for: [cuMemcpy2D_v2*, cuMemcpy2DUnaligned_v2*]
    before: cuda_hash_2d(call, NULL, pCopy)
  - for: [cuMemcpy2DAsync_v2*]
    before: cuda_hash_2d(call, hStream, pCopy)
  - for: [cuMemcpy3D_v2*]
    before: cuda_hash_3d(call, NULL, pCopy)
  - for: [cuMemcpy3DAsync_v2*]
    before: cuda_hash_3d(call, hStream, pCopy)

  # What a filter can judge before the call
  - {for: [cuLaunch*], having: [f], before: "filter_expect_kernel(call, f)"}
  - {for: ["cuMemcpyHto*"], before: "filter_expect_transfer(call, DIRECTION_H2D, ByteCount)"}
  - {for: ["cuMemcpy?toH*"], before: "filter_expect_transfer(call, DIRECTION_D2H, ByteCount)"}
  - {for: ["cuMemcpy[AD]to[AD]*", cuMemcpyPeer*], before: "filter_expect_transfer(call, DIRECTION_D2D, ByteCount)"}
  - {for: [cuMemcpy, cuMemcpy_ptds, cuMemcpyAsync*], before: "cuda_expect_copy(call, src, dst, ByteCount)"}
  - {for: [cuMemset*], before: "filter_expect_transfer(call, DIRECTION_OTHER, ANY_SIZE)"}

  # Every command starts here, also the copies of newer headers.
  - for: [cuMem*Prefetch*]
    state: cuda_command
    before: cuda_prefetch_begins(call, state, hStream)
  - for: [cuMemcpy*, cuMemset*]
    having: [hStream]
    state: cuda_command
    before: cuda_transfer_begins(call, state, hStream)
  - for: [cuMemcpy*, cuMemset*]
    except: ["*Async*"]
    state: cuda_command
    before: cuda_transfer_begins(call, state, NULL)
  - for: [cuLaunchKernel*, cuLaunchCooperativeKernel*, cuLaunchGridAsync]
    having: [hStream]
    state: cuda_command
    before: cuda_launch_begins(call, state, hStream, f, 0)
  - for: [cuLaunch, cuLaunchGrid]
    state: cuda_command
    before: cuda_launch_begins(call, state, NULL, f, 0)
  - for: [cuLaunchKernelEx*]
    state: cuda_command
    before: cuda_configured_launch_begins(call, state, f, config)
  - for: [cuGraphLaunch*]
    state: cuda_command
    before: cuda_launch_begins(call, state, hStream, NULL, 0)
  - for: &commands [cuMemcpy*, cuMemset*, cuMem*Prefetch*, cuLaunch, cuLaunchGrid*, cuLaunchKernel*,
      cuLaunchCooperativeKernel, cuLaunchCooperativeKernel_*, cuGraphLaunch*]
    after: cuda_command_accepted(state)

  # Launches
  - for: [cuLaunchCooperativeKernelMultiDevice]
    state: cuda_launches
    before: cuda_launches_begin(call, state, launchParamsList, numDevices)
    after: cuda_launches_end(state, launchParamsList)
    failed: cuda_launches_failed(state)
  - {for: [cuLaunchKernelEx*], after: "cuda_configured_launch(state, f, config)"}
  - for: [cuLaunchKernel*, cuLaunchCooperativeKernel*]
    having: [gridDimX]
    after: cuda_launch(state, f, gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ)
  - {for: [cuLaunch], after: "cuda_launch(state, f, 1, 1, 1, 0, 0, 0)"}
  - {for: [cuLaunchGrid*], after: "cuda_launch(state, f, grid_width, grid_height, 1, 0, 0, 0)"}
  - {for: [cuGraphLaunch*], after: cuda_graph_launch(state)}

  # Copies
  - {for: ["cuMemcpyHto*"], after: "cuda_transfer(state, DIRECTION_H2D, ByteCount)"}
  - {for: ["cuMemcpy?toH*"], after: "cuda_transfer(state, DIRECTION_D2H, ByteCount)"}
  - {for: ["cuMemcpyHto*"], after: "cuda_find_host_memory(state, srcHost)"}
  - {for: ["cuMemcpy?toH*"], after: "cuda_find_host_memory(state, dstHost)"}
  - {for: ["cuMemcpy[AD]to[AD]*", cuMemcpyPeer*], after: "cuda_transfer(state, DIRECTION_D2D, ByteCount)"}
  - {for: [cuMemcpy, cuMemcpy_ptds, cuMemcpyAsync*], after: "cuda_copy(state, src, dst, ByteCount)"}
  - {for: [cuMemcpyWithAttributesAsync*], after: "cuda_copy(state, src, dst, size)"}
  - {for: [cuMemcpy2D*], after: "CUDA_COPY_2D(state, pCopy)"}
  - {for: [cuMemcpy3D*], having: [pCopy], after: "CUDA_COPY_3D(state, pCopy)"}
  - {for: [cuMemcpyBatchAsync*], after: "cuda_copy_batch(state, srcs, dsts, sizes, count)"}
  - {for: [cuMemcpy3DBatchAsync*], after: "cuda_copy_3d_batch(state, opList, numOps)"}
  - {for: [cuMemcpy3DWithAttributesAsync*], after: "cuda_copy_3d_batch(state, op, 1)"}
  - {for: [cuMemsetD8*], after: "cuda_fill(state, 1, N, 1)"}
  - {for: [cuMemsetD16*], after: "cuda_fill(state, 2, N, 1)"}
  - {for: [cuMemsetD32*], after: "cuda_fill(state, 4, N, 1)"}
  - {for: [cuMemsetD2D8*], after: "cuda_fill(state, 1, Width, Height)"}
  - {for: [cuMemsetD2D16*], after: "cuda_fill(state, 2, Width, Height)"}
  - {for: [cuMemsetD2D32*], after: "cuda_fill(state, 4, Width, Height)"}
  - {for: [cuMemPrefetchAsync*], having: [dstDevice], after: "cuda_prefetch(state, dstDevice, count)"}
  - {for: [cuMemPrefetchAsync_v2*], after: "cuda_prefetch_to(state, location, count)"}
  - for: [cuMem*PrefetchBatchAsync*]
    after: cuda_prefetch_batch(state, sizes, count, prefetchLocs, prefetchLocIdxs, numPrefetchLocs)

  # Every command ends here.
  - {for: [cuMemcpy*], except: ["*Async*"], after: "cuda_hashed_copy_ends(state, 1)", failed: hashed_call_failed(call)}
  - {for: ["cuMemcpy*Async*"], after: "cuda_hashed_copy_ends(state, 0)", failed: hashed_call_failed(call)}
  - for: *commands
    after: cuda_command_ends(state)
    failed: cuda_command_failed(state)

  # Waits, and calls that may be one
  - {for: [cuStreamSynchronize*, cuStreamQuery*], after: "cuda_stream_waited(call, hStream, result)"}
  - for: ["cu*Synchronize*", cuStreamQuery*, cuEventElapsedTime*, cuMemcpy*, cuMemFree, cuMemFree_v2]
    except: ["*Async*"]
    after: cuda_waited(call, result)
  - {for: [cuEventQuery], after: "cuda_event_queried(call, hEvent, result)"}
  - {for: [cuEventRecord*, "cu*CtxRecordEvent", cuGraphLaunch*], after: cuda_event_recorded()}
