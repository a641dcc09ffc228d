# docs/adding-an-api.md explains each key.
api: sycl
level: 2
on_request: true
reports_calls: true
environment:
  - {variable: XPTI_SUBSCRIBERS, joined_by: ","}
  - {variable: XPTI_TRACE_ENABLE, value: "1"}
  - {variable: XPTI_FRAMEWORK_DISPATCHER, default: libxptifw.so}
fixes:
  round-trip: Leave the data in device memory from sycl::malloc_device. With buffers, keep them alive between kernels, and make host accessors read_only.
  repeated-upload: Copy the data once, before the loop, and again only when it has changed. A sycl::buffer that is made in the loop uploads its data each time.
  allocate-in-loop: Call sycl::malloc_device, or make the sycl::buffer, once before the loop, and use the memory again.
  pageable-transfer: Keep that data in memory from sycl::malloc_host.
  small-transfers: Gather the data for one queue::memcpy; capture scalars in the kernel's lambda, and leave results on the device until the end.
  wait-each-launch: Wait once, where the host needs a result. A queue with property::queue::in_order keeps its kernels in order without waits.
  tiny-kernels: Fuse the kernels, give each a larger range, or record them once in a command_graph.
  compile: Compile ahead of time with -fsycl-targets, or keep the compiled kernels with SYCL_CACHE_PERSISTENT=1.
  host-gap: Submit the next kernels before this code and wait after it, so that the two overlap; or make the code faster.
