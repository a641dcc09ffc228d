# docs/adding-an-api.md explains each key.
api: opencl
name: cl
aliases: [opencl]
level: 1
runtime: {libraries: [libOpenCL]}
fixes:
  small-transfers: Gather the data in one buffer for one clEnqueueWriteBuffer or clEnqueueReadBuffer; pass scalars with clSetKernelArg, and leave results on the device until the end.
  wait-each-launch: Call clFinish once, where the host needs a result. An in-order queue keeps its kernels in order, and clFlush starts them without waiting.
  tiny-kernels: Fuse the kernels, give each launch a larger NDRange, or record them once in a command buffer (cl_khr_command_buffer).
  compile: Save CL_PROGRAM_BINARIES and load them with clCreateProgramWithBinary; if that is done already, make fewer programs.
  warm-up: The runtime finishes compiling a kernel at its first launch. Keep its cache from one run to the next, and use few work-group sizes.
  host-gap: Enqueue the next work and call clFlush before this code, so that the two overlap; or make the code faster.
