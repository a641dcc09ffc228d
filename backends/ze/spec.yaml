# What Level Zero's headers cannot say. docs/generator.md explains each key.
header: headers/level_zero_api.h
hooks_header: backends/ze/hooks.h
declared_in: [ze_api.h, zes_api.h, zet_api.h, level_zero_later.h, level_zero_intel.h]
providers: [{name: zes, declared_in: zes_api.h}, {name: zet, declared_in: zet_api.h}]
prefixes: [ze, zes, zet]
# What the loader and its drivers call each other by.
excluded: ["*ProcAddrTable", zeLoader*]
exported: {declared_in: [ze_api.h, zes_api.h, zet_api.h, level_zero_later.h]}

status:
  type: ze_result_t
  # The numbers are ZE_RESULT_QUERY_TRUE and _FALSE, which older headers lack.
  success: [ZE_RESULT_SUCCESS, ZE_RESULT_NOT_READY, 0x78000022, 0x78000023]
  no_runtime: ZE_RESULT_ERROR_UNINITIALIZED

# Functions that the headers may lack.
optional: [zeKernelGetBinaryExp, "*ProcAddrTable", zeLoader*]

roles:
  - {is: compile, names: [zeModuleCreate, zeModuleDynamicLink]}
  - {is: allocate, names: [zeMemAlloc*, zePhysicalMemCreate, zeImageCreate]}
  - {is: free, names: [zeMemFree*, zePhysicalMemDestroy, zeImageDestroy]}
  - {is: transfer, names: ["*CommandListAppendMemoryCopy*", "*CommandListAppendMemoryFill*", zeCommandListAppendImageCopy*,
      zeCommandListAppendMemoryPrefetch]}
  - {is: submit, names: [zeCommandListAppend*, zexCommandListAppend*, "*ImmediateAppend*", zeCommandQueueExecuteCommandLists]}
  - {is: wait, names: ["ze*Synchronize"]}
  - {is: poll, names: [zeEventQueryStatus, zeFenceQueryStatus, zeEventQueryKernelTimestamp]}

# A callback may not call Level Zero, or runs on a thread of the driver's.
unwrapped_callbacks: ["*"]

flag_suffixes: [_flags_t, _flag_t]
chain_members: [stype, pNext]
pointers_from_comments: true
# Where the comments do not say enough.
pointers:
  - {is: blob, length: argSize, names: [zeKernelSetArgumentValue.pArgValue]}
  - {is: blob, length: pattern_size, names: [pattern]}
  # Our own declarations have no comments.
  - {is: array, direction: in, length: numWaitEvents, names: [phWaitEvents]}
  - {is: array, direction: in, length: numCommandLists, names: [phCommandLists]}
  - {is: array, direction: in, length: numKernels, names: [zeCommandList*.phKernels, "*KernelsExp.pCommandId"]}
  - {is: value, direction: in, names: [pArguments]}
  - {is: value, direction: inout, names: [zeEventQueryKernelTimestampsExt.pCount, pVersionSize]}
  - {is: value, names: ["*CounterBased*.phEvent", "*Capture*.phGraph", pCommandId, zeEventPoolGetFlags.pFlags,
      pGroupCounts]}
  # Memory that only the device may be able to read, and what is too large to be of use.
  - {is: address, names: [pLaunchArgumentsBuffer, pCountBuffer, zeCommandListAppendWriteGlobalTimestamp.dstptr,
      pModuleNativeBinary, pDebugInfo, pRawData, zeKernelGetBinaryExp.pKernelBinary, pDriverVersion]}

lock: [ze_lock, ze_unlock]
# A function's hooks run in the order of this list.
hooks:
  - {for: [zeDriverGetExtensionFunctionAddress], after: "bound_extension(call, name, ppFunctionAddress)"}
  - {for: [zeDeviceGetSubDevices], after: "ze_subdevices_found(hDevice, pCount, phSubdevices)", locked: true}
  - {for: [zeContextCreate*], after: "ze_context_created(call, hDriver)"}
  - {for: [zeContextDestroy], before: ze_context_ends(hContext)}

  # Memory and images
  - {for: [zeMemAllocDevice, zeMemAllocShared, zeVirtualMemReserve], after: "ze_allocated(pptr, size)"}
  - {for: [zeMemOpenIpcHandle], after: "ze_memory_opened(call, hContext, pptr)"}
  - {for: [zeMemFree, zeMemFreeExt, zeMemCloseIpcHandle, zeVirtualMemFree], before: allocations_remove(ptr)}
  - {for: [zeImageCreate], after: "ze_image_allocated(call, hContext, hDevice, desc, phImage)"}
  - {for: [zeImageViewCreate*], after: "ze_image_created(desc, phImageView)"}
  - {for: [zeImageDestroy], before: ze_image_ends(hImage)}
  - {for: [zeMemAllocDevice, zeMemAllocShared], after: "ze_memory_taken(call, hContext, hDevice, pptr, size)"}
  - for: [zePhysicalMemCreate]
    after: ze_physical_memory_created(call, hContext, hDevice, desc, phPhysicalMemory)
  - for: [zeMemFree, zeMemFreeExt]
    state: memory_release
    before: MEMORY_RELEASE_BEGINS(call, state, ptr)
  - for: [zeImageDestroy]
    state: memory_release
    before: MEMORY_RELEASE_BEGINS(call, state, hImage)
  - for: [zePhysicalMemDestroy]
    state: memory_release
    before: MEMORY_RELEASE_BEGINS(call, state, hPhysicalMemory)
  - for: [zeMemFree, zeMemFreeExt, zeImageDestroy, zePhysicalMemDestroy]
    after: memory_release_ends(call, state)
    failed: device_memory_cancel_release(state)

  # Modules and kernels
  - {for: [zeModuleCreate], after: "ze_module_created(call, hDevice, desc, phModule)"}
  - {for: [zeKernelCreate], after: "ze_kernel_created(call, hModule, desc)"}
  - {for: [zeKernelSetGroupSize], after: "ze_group_size_set(hKernel, groupSizeX, groupSizeY, groupSizeZ)", locked: true}
  - {for: [zeKernelDestroy], before: ze_kernel_ends(hKernel), locked: true}

  # The application's events
  - {for: [zeEventPoolCreate], instead: ze_create_pool}
  - {for: [zeEventPoolGetFlags], after: "ze_hide_pool_flags(hEventPool, pFlags)", locked: true}
  - {for: [zeEventPoolDestroy], before: ze_pool_ends(hEventPool), locked: true}
  - {for: [zeEventCreate], after: "ze_event_created(hEventPool, phEvent)", locked: true}
  - {for: [zeEventCounterBasedCreate, zexCounterBasedEventCreate2], after: "ze_counter_event_created(desc, phEvent)", locked: true}
  - {for: [zeEventDestroy, "*CounterBased*CloseIpcHandle"], before: "ze_event_ends(hEvent, 1)", locked: true}
  - {for: [zeEventHostReset], before: ze_host_resets(hEvent), locked: true}
  - {for: [zeEventHostSignal], before: ze_host_signals(hEvent), locked: true}
  - {for: [zeEventHostSynchronize], instead: ze_wait_for_event}
  - {for: [zeEventQueryStatus], instead: ze_query_event}
  - {for: [zeEventQueryKernelTimestamp], instead: ze_query_timestamp}
  - {for: ["zeEventQuery*Timestamps*"], before: "ze_use_substitute(&hEvent)", locked: true}

  # Queues and lists
  - {for: [zeCommandQueueCreate], after: "ze_executor_created(call, hContext, hDevice, desc, phCommandQueue, 1)", locked: true}
  - {for: [zeCommandListCreate], after: "ze_list_created(call, hContext, hDevice, desc, phCommandList)", locked: true}
  - for: [zeCommandListCreateImmediate]
    after: ze_executor_created(call, hContext, hDevice, altdesc, phCommandList, 0)
    locked: true
  - {for: [zeCommandListReset], before: ze_list_empties(hCommandList), locked: true}
  - {for: [zeCommandListDestroy], before: ze_list_ends(hCommandList), locked: true}
  - {for: [zeCommandListClose], before: "ze_list_signals(hCommandList, NULL)", locked: true}
  - {for: [zeCommandListBegin*Capture*], after: ze_capture_began(hCommandList), locked: true}
  - {for: [zeCommandListEndGraphCapture*], before: ze_capture_ends(hCommandList), locked: true}
  - {for: [zeCommandListGetNextCommandId*], after: "ze_next_command_is_mutable(hCommandList, desc, pCommandId)", locked: true}
  - for: [zeCommandListUpdateMutableCommandSignalEventExp]
    after: ze_signal_mutated(hCommandList, commandId, hSignalEvent)
    locked: true
  - for: [zeCommandListUpdateMutableCommandKernelsExp]
    after: ze_kernels_mutated(call, hCommandList, numKernels, pCommandId, phKernels)
    locked: true
  - {for: [zeCommandListAppendEventReset], before: "ze_list_resets(hCommandList, hEvent)", locked: true}
  - {for: [zeCommandListAppendSignalEvent], before: "ze_list_signals(hCommandList, hEvent)", locked: true}
  - {for: [zeCommandListAppendWaitOnEvents], after: "ze_list_waits(hCommandList, numEvents, phEvents)", locked: true}
  - {for: [zeCommandListAppendBarrier], after: "ze_list_waits(hCommandList, numWaitEvents, phWaitEvents)", locked: true}

  # --hash-transfers, before any event is armed
  - for: [zeCommandQueueExecuteCommandLists]
    before: ze_hash_execution(call, hCommandQueue, numCommandLists, phCommandLists)
  - for: ["zeCommandListImmediateAppendCommandLists*"]
    before: ze_hash_execution(call, hCommandListImmediate, numCommandLists, phCommandLists)
  - for: [zeCommandQueueExecuteCommandLists, "zeCommandListImmediateAppendCommandLists*"]
    after: hashed_call_ends(call, 0)
    failed: hashed_call_failed(call)
  - for: ["*CommandListAppendMemoryCopy*"]
    having: [size]
    before: ze_hash_copy(call, hCommandList, srcptr, dstptr, size)
  - for: [zeCommandListAppendMemoryCopyRegion]
    before: ze_hash_region(call, hCommandList, srcptr, srcRegion, srcPitch, srcSlicePitch, dstptr, dstRegion, dstPitch,
      dstSlicePitch)
  - for: [zeCommandListAppendImageCopyFromMemory]
    before: ze_hash_image(call, hCommandList, DIRECTION_H2D, hDstImage, pDstRegion, srcptr, 0, 0)
  - for: [zeCommandListAppendImageCopyToMemory]
    before: ze_hash_image(call, hCommandList, DIRECTION_D2H, hSrcImage, pSrcRegion, dstptr, 0, 0)
  - for: [zeCommandListAppendImageCopyFromMemoryExt]
    before: ze_hash_image(call, hCommandList, DIRECTION_H2D, hDstImage, pDstRegion, srcptr, srcRowPitch, srcSlicePitch)
  - for: [zeCommandListAppendImageCopyToMemoryExt]
    before: ze_hash_image(call, hCommandList, DIRECTION_D2H, hSrcImage, pSrcRegion, dstptr, destRowPitch, destSlicePitch)
  - for: ["*CommandListAppendMemoryCopy*", "zeCommandListAppendImageCopy*Memory*"]
    after: ze_hashed_append_ends(state)
    failed: hashed_call_failed(call)

  # Executions
  - for: [zeCommandQueueExecuteCommandLists]
    state: ze_execution
    before: ze_execution_begins(call, state, hCommandQueue, numCommandLists, phCommandLists)
    locked: true
  - for: ["zeCommandListImmediateAppendCommandLists*"]
    state: ze_execution
    before: ze_execution_begins(call, state, hCommandListImmediate, numCommandLists, phCommandLists)
    locked: true
  - for: ["zeCommandListImmediateAppendCommandLists*"]
    before: ze_list_signals(hCommandListImmediate, hSignalEvent)
    locked: true
  - for: [zeCommandQueueExecuteCommandLists, "zeCommandListImmediateAppendCommandLists*"]
    after: ze_execution_ends(state)
  - for: [zeCommandQueueExecuteCommandLists, "zeCommandListImmediateAppendCommandLists*"]
    failed: ze_execution_failed(state, numCommandLists, phCommandLists)
    locked: true

  # What a filter can judge before the call
  - {for: [zeCommandListAppendLaunch*], having: [hKernel], before: "filter_expect_kernel(call, hKernel)"}
  - {for: ["*CommandListAppendMemoryCopy*"], having: [size], before: "filter_expect_copy(call, srcptr, dstptr, size)"}
  - {for: ["*CommandListAppendMemoryFill*"], before: "filter_expect_transfer(call, DIRECTION_OTHER, size)"}

  # Every command starts here, also those of newer headers.
  - {for: ["*CommandListAppendLaunch*", "*CommandListAppendGraph*"], before: ze_list_gets_kernels(hCommandList), locked: true}
  - for: &commands ["*CommandListAppend*"]
    having: [hCommandList, hSignalEvent]
    state: ze_command
    before: ze_command_begins(call, state, hCommandList, &hSignalEvent, numWaitEvents, phWaitEvents)
    locked: true
  - {for: [zeCommandListAppendQueryKernelTimestamps], instead: ze_append_timestamp_query}

  # Launches
  - {for: [zeCommandListAppendLaunch*], having: [hKernel], before: "ze_launch_begins(state, hKernel)", locked: true}
  - for: [zeCommandListAppendLaunch*]
    having: [pLaunchFuncArgs]
    after: ze_launch(state, hKernel, pLaunchFuncArgs, NULL)
  - {for: [zeCommandListAppendLaunchKernelWithParameters], after: "ze_launch(state, hKernel, pGroupCounts, NULL)"}
  - for: [zeCommandListAppendLaunchKernelWithArguments]
    after: ze_launch(state, hKernel, &groupCounts, &groupSizes)
  - {for: [zeCommandListAppendLaunchKernelIndirect], after: "ze_launch(state, hKernel, NULL, NULL)"}

  # Transfers
  - {for: ["*CommandListAppendMemoryCopy*"], having: [size], after: "ze_copy(state, srcptr, dstptr, size)"}
  - for: [zeCommandListAppendMemoryCopy, "*AppendMemoryCopyWithParameters"]
    after: ze_copy_may_be_done(state, dstptr, srcptr, size)
  - {for: [zeCommandListAppendMemoryCopyRegion], after: "ze_copy_region(state, srcptr, dstptr, srcRegion)"}
  - {for: ["*CommandListAppendMemoryFill*"], after: "ze_transfer(state, DIRECTION_OTHER, size)"}
  - {for: [zeCommandListAppendImageCopy], after: "ze_copy_image(state, hSrcImage, NULL, NULL, NULL)"}
  - {for: [zeCommandListAppendImageCopyRegion], after: "ze_copy_image(state, hSrcImage, pSrcRegion, NULL, NULL)"}
  - for: [zeCommandListAppendImageCopyToMemory*]
    after: ze_copy_image(state, hSrcImage, pSrcRegion, NULL, dstptr)
  - for: [zeCommandListAppendImageCopyFromMemory*]
    after: ze_copy_image(state, hDstImage, pDstRegion, srcptr, NULL)

  # Every command ends here.
  - for: *commands
    having: [hCommandList, hSignalEvent]
    after: ze_command_ends(state, &result)
  - for: *commands
    having: [hCommandList, hSignalEvent]
    failed: ze_command_failed(state)
    locked: true

  # Waits
  - {for: [zeCommandListHostSynchronize], after: "ze_waited(hCommandList, result)"}
  - {for: [zeCommandQueueSynchronize], after: "ze_waited(hCommandQueue, result)"}
  - {for: [zeFenceHostSynchronize, zeFenceQueryStatus, zeDeviceSynchronize], after: "ze_waited(NULL, result)"}
  - for: [zeEventHostSynchronize, zeEventQueryStatus, zeEventQueryKernelTimestamp]
    after: ze_event_waited(hEvent, result)
