# docs/adding-an-api.md explains each key.
api: opencl
name: cl
aliases: [opencl]
level: 1
runtime: {libraries: [libOpenCL]}
fixes:
  round-trip: Leave the data in its buffer, or move it with clEnqueueCopyBuffer. If the host only reads it, do not write it back, and map it with CL_MAP_READ alone.
  repeated-upload: Call clEnqueueWriteBuffer once, before the loop, and again only when the data has changed. A buffer keeps its content between kernels.
  rebuild: Keep each cl_program and cl_kernel, and call only clSetKernelArg before a launch.
  allocate-in-loop: Call clCreateBuffer once, before the loop, and use the buffer again; or keep released buffers in a pool.
  pageable-transfer: Keep that data in a buffer made with CL_MEM_ALLOC_HOST_PTR and mapped once, and copy from the mapped pointer without blocking.
  small-transfers: Gather the data in one buffer for one clEnqueueWriteBuffer or clEnqueueReadBuffer; pass scalars with clSetKernelArg, and leave results on the device until the end.
  wait-each-launch: Call clFinish once, where the host needs a result. An in-order queue keeps its kernels in order, and clFlush starts them without waiting.
  tiny-kernels: Fuse the kernels, give each launch a larger NDRange, or record them once in a command buffer (cl_khr_command_buffer).
  compile: Save CL_PROGRAM_BINARIES and load them with clCreateProgramWithBinary; if that is done already, make fewer programs.
  warm-up: The runtime finishes compiling a kernel at its first launch. Keep its cache from one run to the next, and use few work-group sizes.
  host-gap: Enqueue the next work and call clFlush before this code, so that the two overlap; or make the code faster.
