api: ze
level: 1
runtime: {libraries: [libze_loader]}
fixes:
  round-trip: Leave the data in device memory, or copy it between two device allocations. If the host only reads it, do not copy it back.
  repeated-upload: Append the copy once, before the loop, and again only when the data has changed. With OpenMP, put a target data region around the loop.
  rebuild: Keep each module and kernel, and call only zeKernelSetArgumentValue before a launch. For SYCL, keep the context and its kernel bundle.
  allocate-in-loop: Call zeMemAllocDevice (sycl::malloc_device) once, before the loop, and use the memory again.
  pageable-transfer: Allocate that data with zeMemAllocHost (sycl::malloc_host). Its copies are then faster, and can overlap kernels.
  small-transfers: Gather the data in one allocation for one zeCommandListAppendMemoryCopy; pass scalars with zeKernelSetArgumentValue.
  wait-each-launch: Synchronize once, where the host needs a result. An in-order command list, or events, keep the kernels in order.
  tiny-kernels: Fuse the kernels, or append them once to a regular command list and execute that again.
  compile: Compile ahead of time with ocloc, or save zeModuleGetNativeBinary and load it as ZE_MODULE_FORMAT_NATIVE. For SYCL, set SYCL_CACHE_PERSISTENT=1.
  warm-up: A first launch also makes its module and memory resident. Do that during set-up, with zeContextMakeMemoryResident or an early launch.
  host-gap: Append the next work before this code, and synchronize after it, so that the two overlap; or make the code faster.
