# What the OpenCL headers cannot say. docs/generator.md explains each key.
header: headers/opencl_api.h
hooks_header: backends/opencl/hooks.h
declared_in: [CL/cl.h, CL/cl_gl.h, CL/cl_ext.h]

# What loaders export. The other names stay free, for programs that keep pointers under them.
exported:
  declared_in: [CL/cl.h, CL/cl_gl.h]
  functions: [clCreateSubDevicesEXT, clRetainDeviceEXT, clReleaseDeviceEXT, clGetKernelSubGroupInfoKHR]

status:
  type: cl_int
  parameter: errcode_ret
  success: [CL_SUCCESS]
  no_runtime: CL_PLATFORM_NOT_FOUND_KHR
  null_is_failure: [clSVMAlloc, clSVMAllocARM]

# Functions that only some releases of the headers have.
optional:
  - clCommand*KHR
  - cl*CommandBufferKHR
  - clUpdateMutableCommandsKHR
  - cl*Semaphore*KHR
  - clEnqueue*HostPipeINTEL
  - clSVM*KHR
  - clGetSVMSuggestedTypeIndexKHR
  - clCancelCommandsIMG
  - clIcdSetPlatformDispatchDataKHR

roles:
  - {is: compile, names: [clBuildProgram, clCompileProgram, clLinkProgram, clCreateProgramWithBinary, clCreateProgramWithIL*]}
  - {is: allocate, names: [clCreateBuffer*, clCreateImage*, clCreatePipe, clSVMAlloc*, "cl*MemAllocINTEL"]}
  - {is: free, names: [clReleaseMemObject, clSVMFree*, "clMem*FreeINTEL"]}
  - {is: transfer, names: [clEnqueueRead*, clEnqueueWrite*, clEnqueueCopy*, "clEnqueue*Fill*", "clEnqueue*Memcpy*",
      clEnqueueMemset*, "clEnqueue*Map*", "clEnqueue*Unmap*", "clEnqueue*Migrate*"]}
  - {is: submit, names: [clEnqueue*, clFlush]}
  - {is: wait, names: [clFinish, clWaitForEvents]}
  - {is: poll, names: [clGetEventInfo]}

constants:
  type_prefix: cl_
  flags_type: cl_bitfield
  # Comments name these too, but not every number of such a type is one of those constants.
  plain_types: [cl_uint, cl_int, cl_ulong, cl_long, cl_bitfield]
  aliases:
    - {type: cl_queue_properties, like: cl_command_queue_info}
  groups:
    - {type: execution_status, names: [CL_COMPLETE, CL_RUNNING, CL_SUBMITTED, CL_QUEUED]}
  query_name: param_name
  query_result: param_value
  # What a query answers. Any other answer is shown as a number if it has a number's size.
  queries:
    - {is: text, names: ["*_NAME", "*_NAMES", "*_VENDOR", "*_PROFILE", "*_EXTENSIONS", "*_SUFFIX_KHR",
        CL_PLATFORM_VERSION, CL_DEVICE_VERSION, CL_DRIVER_VERSION, CL_DEVICE_OPENCL_C_VERSION,
        CL_DEVICE_IL_VERSION, CL_DEVICE_SPIR_VERSIONS, CL_DEVICE_BUILT_IN_KERNELS, "*_VERSION_PASSED",
        CL_PROGRAM_SOURCE, CL_PROGRAM_BUILD_OPTIONS, CL_PROGRAM_BUILD_LOG, CL_KERNEL_ATTRIBUTES]}
    - {is: size, names: ["*_SIZES", CL_KERNEL_COMPILE_WORK_GROUP_SIZE, CL_KERNEL_GLOBAL_WORK_SIZE]}
    - {is: handle, names: ["*_CONTEXT", "*_PLATFORM", "*_PARENT_DEVICE", CL_QUEUE_DEVICE, CL_CONTEXT_DEVICES,
        CL_PROGRAM_DEVICES, CL_PROGRAM_BINARIES, CL_KERNEL_PROGRAM, CL_EVENT_COMMAND_QUEUE, CL_MEM_HOST_PTR,
        CL_MEM_ASSOCIATED_MEMOBJECT, CL_IMAGE_BUFFER, CL_QUEUE_DEVICE_DEFAULT]}
    - {is: cl_bool, names: ["*_AVAILABLE", "*_SUPPORT", CL_DEVICE_ENDIAN_LITTLE, CL_DEVICE_HOST_UNIFIED_MEMORY]}
    - {is: cl_device_type, names: [CL_DEVICE_TYPE]}
    - {is: cl_device_fp_config, names: ["*_FP_CONFIG"]}
    - {is: cl_device_mem_cache_type, names: [CL_DEVICE_GLOBAL_MEM_CACHE_TYPE]}
    - {is: cl_device_local_mem_type, names: [CL_DEVICE_LOCAL_MEM_TYPE]}
    - {is: cl_device_exec_capabilities, names: [CL_DEVICE_EXECUTION_CAPABILITIES]}
    - {is: cl_device_svm_capabilities, names: [CL_DEVICE_SVM_CAPABILITIES]}
    - {is: cl_command_queue_properties, names: [CL_QUEUE_PROPERTIES, CL_DEVICE_QUEUE_*PROPERTIES]}
    - {is: cl_mem_flags, names: [CL_MEM_FLAGS]}
    - {is: cl_mem_object_type, names: [CL_MEM_TYPE]}
    - {is: cl_build_status, names: [CL_PROGRAM_BUILD_STATUS]}
    - {is: cl_program_binary_type, names: [CL_PROGRAM_BINARY_TYPE]}
    - {is: execution_status, names: [CL_EVENT_COMMAND_EXECUTION_STATUS]}
    - {is: cl_command_type, names: [CL_EVENT_COMMAND_TYPE]}

pointers:
  - {is: value, names: ["*_ret", event, sync_point, mutable_handle, old_properties, "*_timestamp",
      num_platforms, num_devices, "num_*_formats", "image_*_pitch", "gl_object_*", image_format,
      image_desc, clUpdateMutableCommandsKHR.mutable_config,
      clGetSVMSuggestedTypeIndexKHR.suggested_svm_type_index],
     except: [clRemapCommandBufferKHR.handles_ret]}
  - {is: properties, names: [properties, sampler_properties, sema_props]}
  - {is: properties, direction: in, names: [clReImportSemaphoreSyncFdKHR.reimport_props]}

  - {is: array, length: 3, names: ["*origin", region]}
  - {is: array, length: 2, names: [array_region, mip_region]}
  - {is: array, length: work_dim, names: [global_work_offset, "*_work_size"]}
  - {is: array, length: num_events_in_wait_list, names: [event_wait_list]}
  - {is: array, length: num_sync_points_in_wait_list, names: [sync_point_wait_list]}
  - {is: array, length: num_events, names: [event_list]}
  - {is: array, length: num_events_in_list, names: [clCancelCommandsIMG.event_list]}
  - {is: array, length: num_entries, filled: num_platforms, names: [platforms]}
  - {is: array, length: num_entries, filled: num_devices, names: [devices, out_devices]}
  - {is: array, length: num_entries, filled: num_image_formats, names: [image_formats]}
  - {is: array, length: num_entries, filled: num_texture_formats, names: [gl_formats]}
  - {is: array, length: num_devices, filled: num_devices_ret, names: [out_devices]}
  - {is: array, length: num_kernels, filled: num_kernels_ret, names: [kernels]}
  - {is: array, length: num_devices, names: [devices, device_list, lengths, binary_status]}
  - {is: array, length: count, names: [lengths]}
  - {is: array, length: num_input_headers, names: [input_headers]}
  - {is: array, length: num_input_programs, names: [input_programs]}
  - {is: array, length: num_mem_objects, names: [mem_objects, mem_list, args_mem_loc]}
  - {is: array, length: num_objects, names: [mem_objects]}
  - {is: array, length: num_svm_pointers, direction: in, names: [svm_pointers, sizes]}
  - {is: array, length: num_sema_objects, names: [sema_objects, sema_payload_list]}
  - {is: array, length: num_queues, direction: in, names: [queues]}
  - {is: array, length: num_handles, names: ["clRemapCommandBufferKHR.handles*"]}
  - {is: array, length: num_configs, names: ["clUpdateMutableCommandsKHR.config*"]}

  - {is: strings, length: count, sizes: lengths, names: [strings]}
  - {is: strings, length: num_input_headers, names: [header_include_names]}
  - {is: blobs, length: num_devices, sizes: lengths, names: [binaries]}

  - {is: blob, length: param_value_size, filled: param_value_size_ret, names: [param_value]}
  - {is: blob, length: param_value_size, names: [param_value]}
  - {is: blob, length: input_value_size, names: [input_value]}
  - {is: blob, length: arg_size, names: [arg_value]}
  # A cl_buffer_region, the only kind there is.
  - {is: blob, length: 16, names: [buffer_create_info]}
  - {is: blob, length: spec_size, names: [spec_value]}
  - {is: blob, length: pattern_size, names: [pattern]}
  - {is: blob, length: descriptor_size, names: [descriptor]}
  - {is: blob, length: length, names: [il]}
  - {is: blob, length: cb, names: [private_info]}
  - {is: blob, length: cb_args, direction: in, names: [args]}
  - {is: blob, length: handle_size, filled: handle_size_ret, names: ["cl*Semaphore*KHR.handle_ptr"]}

  # The application's data, device memory, and what only another argument's value explains.
  - {is: address, names: [ptr, "*_ptr", svm_pointer, memory, arg_value, user_data, fill_color,
      clIcdSetPlatformDispatchDataKHR.dispatch_data]}

callbacks:
  - for: [clSetEventCallback.pfn_notify]
    before: opencl_event_callback_begins(argument0, argument1)
    after: opencl_event_callback_ends(argument1)

# A function's hooks run in the order of this list.
hooks:
  # Queues
  - {for: [clCreateCommandQueue], instead: opencl_create_queue}
  - {for: ["clCreateCommandQueueWithProperties*"], instead: opencl_create_queue_from_list}
  - {for: [clSetCommandQueueProperty], instead: opencl_set_queue_property}
  - for: [clGetCommandQueueInfo]
    before: opencl_before_query(param_name, CL_QUEUE_REFERENCE_COUNT)
    instead: opencl_get_queue_info
  - for: [clGetContextInfo]
    before: opencl_before_query(param_name, CL_CONTEXT_REFERENCE_COUNT)
  - for: [clReleaseCommandQueue, clReleaseContext]
    before: opencl_collect()

  # Events and waits
  - for: [clFinish]
    after: opencl_queue_waited(command_queue)
  - for: [clWaitForEvents]
    after: opencl_events_waited(num_events, event_list)
  - for: [clMemBlockingFreeINTEL]
    after: opencl_collect()
  - for: [clGetEventInfo]
    before: opencl_before_query(param_name, CL_EVENT_REFERENCE_COUNT)
    after: opencl_hide_event_reference(event, param_name, param_value)
  - for: [clGetEventInfo]
    after: opencl_event_status_seen(call, event, param_name, param_value)
  - for: [clGetEventProfilingInfo]
    instead: opencl_get_profiling_info
    after: opencl_event_seen_complete(call, event)
  - {for: [clSetEventCallback], instead: opencl_set_event_callback}
  - for: [clEnqueue*]
    having: [num_events_in_wait_list]
    before: opencl_depends_on(num_events_in_wait_list)
  - for: [clEnqueueWaitForEvents, clEnqueueWaitSemaphoresKHR]
    before: opencl_depends_on(1)

  # What a filter can judge before the call
  - {for: [clEnqueueNDRangeKernel, clEnqueueTask], before: "filter_expect_kernel(call, kernel)"}
  - {for: [clEnqueueReadBuffer], before: "filter_expect_transfer(call, DIRECTION_D2H, size)"}
  - {for: [clEnqueueWriteBuffer], before: "filter_expect_transfer(call, DIRECTION_H2D, size)"}
  - {for: [clEnqueueCopyBuffer], before: "filter_expect_transfer(call, DIRECTION_D2D, size)"}
  - {for: ["clEnqueue*Fill*"], having: [size], before: "filter_expect_transfer(call, DIRECTION_OTHER, size)"}
  - {for: [clEnqueueSVMMemcpy*, clEnqueueMemcpyINTEL], before: "filter_expect_copy(call, src_ptr, dst_ptr, size)"}

  # Programs
  - {for: [clCreateProgramWithSource], after: "opencl_source_given(result, count, strings, lengths)"}
  - {for: [clCreateProgramWithBinary], after: "opencl_binaries_given(result, num_devices, binaries, lengths)"}
  - {for: [clCreateProgramWithIL*], after: "opencl_intermediate_given(result, il, length)"}
  - {for: [clSetProgramSpecializationConstant], after: "opencl_constant_given(program, spec_id, spec_value, spec_size)"}
  - {for: [clCreateProgramWithBuiltInKernels, clLinkProgram], after: opencl_program_has_no_source(result)}
  - for: [clBuildProgram]
    after: opencl_program_built(call, program, num_devices, device_list, options, 0, NULL)
  - for: [clCompileProgram]
    after: opencl_program_built(call, program, num_devices, device_list, options, num_input_headers, input_headers)
  - {for: [clCreateKernel], after: "kernel_object_made(call, program, kernel_name)"}

  # --hash-transfers
  - for: [clEnqueueReadBuffer]
    before: opencl_hash_buffer(call, DIRECTION_D2H, command_queue, buffer, offset, size, ptr)
  - for: [clEnqueueWriteBuffer]
    before: opencl_hash_buffer(call, DIRECTION_H2D, command_queue, buffer, offset, size, ptr)
  - for: [clEnqueueReadBufferRect]
    before: opencl_hash_rectangle(call, DIRECTION_D2H, buffer, buffer_origin, host_origin, region, buffer_row_pitch,
      buffer_slice_pitch, host_row_pitch, host_slice_pitch, ptr)
  - for: [clEnqueueWriteBufferRect]
    before: opencl_hash_rectangle(call, DIRECTION_H2D, buffer, buffer_origin, host_origin, region, buffer_row_pitch,
      buffer_slice_pitch, host_row_pitch, host_slice_pitch, ptr)
  - for: [clEnqueueReadImage]
    before: opencl_hash_image(call, DIRECTION_D2H, image, origin, region, row_pitch, slice_pitch, ptr)
  - for: [clEnqueueWriteImage]
    before: opencl_hash_image(call, DIRECTION_H2D, image, origin, region, input_row_pitch, input_slice_pitch, ptr)
  - {for: [clEnqueueSVMMemcpy*, clEnqueueMemcpyINTEL], before: "opencl_hash_pointers(call, src_ptr, dst_ptr, size)"}
  - {for: [clEnqueueMapBuffer], after: "opencl_hash_map(call, map_flags, buffer, offset, size, result)"}
  - {for: [clEnqueueSVMMap*], after: "opencl_hash_map(call, flags, NULL, 0, size, svm_ptr)"}
  - for: [clEnqueueMapImage]
    after: opencl_hash_image_map(call, map_flags, image, origin, region, image_row_pitch, image_slice_pitch, result)
  - {for: [clEnqueueUnmapMemObject], before: "opencl_hash_unmap(call, mapped_ptr)"}
  - {for: [clEnqueueSVMUnmap*], before: "opencl_hash_unmap(call, svm_ptr)"}

  # Every command starts here, also those of newer headers.
  - for: [clEnqueue*]
    having: [event, event_wait_list]
    state: opencl_command
    before: opencl_command_begin(call, state, &event)
  - for: [clEnqueueMarker]
    state: opencl_command
    before: opencl_marker_begin(call, state)

  # Kernels
  - for: [clEnqueueNDRangeKernel]
    after: opencl_launch(state, kernel, work_dim, global_work_size, local_work_size)
  - for: [clEnqueueTask]
    after: opencl_task(state, kernel)
  - for: [clReleaseKernel]
    before: kernel_names_forget(kernel)

  # Buffers and images
  - for: [clEnqueueReadBuffer, clEnqueueReadHostPipeINTEL]
    after: opencl_transfer(state, DIRECTION_D2H, size)
  - for: [clEnqueueWriteBuffer, clEnqueueWriteHostPipeINTEL]
    after: opencl_transfer(state, DIRECTION_H2D, size)
  - for: [clEnqueueCopyBuffer]
    after: opencl_transfer(state, DIRECTION_D2D, size)
  - for: [clEnqueueFillBuffer, clEnqueueSVMMemFill*, clEnqueueMemFillINTEL, clEnqueueMemsetINTEL]
    after: opencl_transfer(state, DIRECTION_OTHER, size)
  - for: [clEnqueueReadBufferRect]
    after: opencl_transfer_region(state, DIRECTION_D2H, NULL, region)
  - for: [clEnqueueWriteBufferRect]
    after: opencl_transfer_region(state, DIRECTION_H2D, NULL, region)
  - for: [clEnqueueCopyBufferRect]
    after: opencl_transfer_region(state, DIRECTION_D2D, NULL, region)
  - for: [clEnqueueReadImage]
    after: opencl_transfer_region(state, DIRECTION_D2H, image, region)
  - for: [clEnqueueWriteImage]
    after: opencl_transfer_region(state, DIRECTION_H2D, image, region)
  - for: [clEnqueueFillImage]
    after: opencl_transfer_region(state, DIRECTION_OTHER, image, region)
  - for: [clEnqueueCopyImage, clEnqueueCopyImageToBuffer]
    after: opencl_transfer_region(state, DIRECTION_D2D, src_image, region)
  - for: [clEnqueueCopyBufferToImage]
    after: opencl_transfer_region(state, DIRECTION_D2D, dst_image, region)
  - for: [clEnqueueMigrateMemObject*]
    after: opencl_migrate_objects(state, flags, num_mem_objects, mem_objects)

  # Maps
  - for: [clEnqueueMapBuffer]
    after: opencl_map(state, map_flags, result, size)
  - for: [clEnqueueMapImage]
    after: opencl_map_image(state, map_flags, result, image, region)
  - for: [clEnqueueSVMMap*]
    after: opencl_map(state, flags, svm_ptr, size)
  - for: [clEnqueueUnmapMemObject]
    after: opencl_unmap(state, mapped_ptr)
  - for: [clEnqueueSVMUnmap*]
    after: opencl_unmap(state, svm_ptr)

  # SVM and Intel's USM
  - for: [clSVMAlloc*, clDeviceMemAllocINTEL, clSharedMemAllocINTEL]
    after: allocations_add(result, size)
  - for: [clSVMFree, clSVMFreeARM]
    before: allocations_remove(svm_pointer)
  - for: [clMemFreeINTEL, clMemBlockingFreeINTEL, clSVMFreeWithPropertiesKHR]
    before: allocations_remove(ptr)
  - for: [clEnqueueSVMFree*]
    after: opencl_freeing_all(call, num_svm_pointers, svm_pointers, pfn_free_func)
  - for: [clEnqueueSVMMemcpy*, clEnqueueMemcpyINTEL]
    after: opencl_copy_pointers(state, src_ptr, dst_ptr, size)
  - for: [clEnqueueSVMMigrateMem]
    after: opencl_migrate_pointers(state, flags, num_svm_pointers, svm_pointers, sizes)
  - for: [clEnqueueMigrateMemINTEL]
    after: opencl_migrate_range(state, flags, ptr, size)

  # Pinned memory
  - {for: [clHostMemAllocINTEL, clEnqueueMapBuffer], after: "allocations_add_pinned(result, size)"}
  - {for: ["clMem*FreeINTEL"], before: allocations_remove_pinned(ptr)}
  - {for: [clEnqueueUnmapMemObject], before: allocations_remove_pinned(mapped_ptr)}
  - for: [clEnqueueReadBuffer*, clEnqueueWriteBuffer*, clEnqueueReadImage, clEnqueueWriteImage]
    after: opencl_find_host_memory(state, command_queue, ptr, ptr)
  - for: [clEnqueueSVMMemcpy*, clEnqueueMemcpyINTEL]
    after: opencl_find_host_memory(state, command_queue, src_ptr, dst_ptr)

  # Device memory
  - {for: [clCreateBuffer*, clSVMAlloc*], after: "opencl_buffer_created(call, context, result, size)"}
  - {for: [clCreateImage*, clCreatePipe], after: "opencl_object_created(call, context, result)"}
  - {for: [clCreateSubBuffer], after: "opencl_view_created(call, result, buffer)"}
  - for: [clDeviceMemAllocINTEL, clSharedMemAllocINTEL]
    after: opencl_usm_allocated(call, context, device, result, size)
  - {for: [clRetainMemObject], after: "MEMORY_RETAINED(call, memobj)"}
  - for: [clReleaseMemObject]
    state: memory_release
    before: MEMORY_RELEASE_BEGINS(call, state, memobj)
  - for: [clSVMFree, clSVMFreeARM]
    state: memory_release
    before: MEMORY_RELEASE_BEGINS(call, state, svm_pointer)
  - for: ["clMem*FreeINTEL", clSVMFreeWithPropertiesKHR]
    state: memory_release
    before: MEMORY_RELEASE_BEGINS(call, state, ptr)
  - for: [clReleaseMemObject, clSVMFree*, "clMem*FreeINTEL"]
    after: memory_release_ends(call, state)
    failed: device_memory_cancel_release(state)

  # Command buffers
  - for: [clCreateCommandBufferKHR]
    after: opencl_command_buffer_created(result, NULL)
  - for: [clRemapCommandBufferKHR]
    after: opencl_command_buffer_created(result, command_buffer)
  - for: [clCommandCopyBufferKHR]
    after: opencl_record(command_buffer, DIRECTION_D2D, size)
  - for: [clCommandFillBufferKHR, clCommandSVMMemFillKHR]
    after: opencl_record(command_buffer, DIRECTION_OTHER, size)
  - for: [clCommandCopyBufferRectKHR]
    after: opencl_record_region(call, command_buffer, DIRECTION_D2D, NULL, region)
  - for: [clCommandCopyImageKHR, clCommandCopyImageToBufferKHR]
    after: opencl_record_region(call, command_buffer, DIRECTION_D2D, src_image, region)
  - for: [clCommandCopyBufferToImageKHR]
    after: opencl_record_region(call, command_buffer, DIRECTION_D2D, dst_image, region)
  - for: [clCommandFillImageKHR]
    after: opencl_record_region(call, command_buffer, DIRECTION_OTHER, image, region)
  - for: [clCommandSVMMemcpyKHR]
    after: opencl_record_copy_pointers(command_buffer, src_ptr, dst_ptr, size)
  - for: [clEnqueueCommandBufferKHR]
    after: opencl_command_buffer_enqueued(state, command_buffer)

  # Every command ends here.
  - {for: [clEnqueue*], having: [blocking_read], after: "opencl_command_blocks(state, blocking_read)"}
  - {for: [clEnqueue*], having: [blocking_write], after: "opencl_command_blocks(state, blocking_write)"}
  - {for: [clEnqueue*], having: [blocking_map], after: "opencl_command_blocks(state, blocking_map)"}
  - {for: [clEnqueue*], having: [blocking_copy], after: "opencl_command_blocks(state, blocking_copy)"}
  - {for: [clEnqueue*], having: [blocking], after: "opencl_command_blocks(state, blocking)"}
  - for: [clEnqueueReadBuffer*, clEnqueueWriteBuffer*, clEnqueueReadImage, clEnqueueWriteImage, clEnqueueSVMMemcpy*,
      clEnqueueMemcpyINTEL, "clEnqueue*Map*", "clEnqueue*Unmap*"]
    after: opencl_hashed_command_ends(state)
    failed: hashed_call_failed(call)
  - for: [clEnqueue*]
    having: [command_queue, event]
    after: opencl_command_end(state, command_queue, event)
  - for: [clEnqueueCommandBufferKHR]
    after: opencl_command_end(state, NULL, event)

  # Look-ups
  - for: [clGetExtensionFunctionAddress]
    after: opencl_wrap_extension(call, NULL, func_name, &result)
  - for: [clGetExtensionFunctionAddressForPlatform]
    after: opencl_wrap_extension(call, platform, func_name, &result)
