api: cuda
level: 1
runtime: {libraries: [libcuda]}
options:
  - name: cuda-timing
    value: SOURCE
    help: events (the default), or cupti for exact times and kernels in graphs
    choices: [events, cupti]
    needs_device_timing: true
fixes:
  round-trip: Leave the data on the device, or move it with a device-to-device cudaMemcpyAsync. If the host only reads it, do not copy it back.
  repeated-upload: Call cudaMemcpy once, before the loop, and again only when the data has changed. With OpenMP or OpenACC, put a data region around the loop.
  rebuild: Load each module once for its context, and keep the CUmodule and its CUfunction handles.
  allocate-in-loop: Call cudaMalloc once, before the loop, and use the memory again; or take it from a pool with cudaMallocAsync. cudaFree also waits for the device.
  pageable-transfer: Allocate that data with cudaMallocHost, or pin it once with cudaHostRegister. cudaMemcpyAsync can then overlap kernels too.
  small-transfers: Gather the data in one buffer for one cudaMemcpyAsync; pass scalars as kernel arguments, and leave results on the device until the end.
  wait-each-launch: Call cudaStreamSynchronize once, where the host needs a result. A stream keeps its kernels in order.
  tiny-kernels: Fuse the kernels, or capture the loop with cudaStreamBeginCapture and replay it with cudaGraphLaunch.
  compile: Ship a cubin for this GPU (nvcc -gencode), so that no PTX is compiled; or keep the cache at CUDA_CACHE_PATH from one run to the next.
  warm-up: A kernel is loaded at its first launch. Ship a cubin for this GPU, or load it during set-up with CUDA_MODULE_LOADING=EAGER.
  host-gap: Launch the next work before this code, and synchronize after it, so that the two overlap; or make the code faster.
