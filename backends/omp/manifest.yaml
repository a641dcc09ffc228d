# docs/adding-an-api.md explains each key.
api: ompt
name: omp
aliases: [ompt, openmp]
title: OMP
level: 2
# The runtime finds ompt_start_tool() in the preloaded library.
reports_calls: true
fixes:
  round-trip: Keep the data on the device, in one "omp target data" region around both constructs. If the host only reads it, fetch it with "omp target update from".
  repeated-upload: Map the data once, with "omp target data" or "omp target enter data" before the loop, and use "omp target update to" only when it has changed.
  allocate-in-loop: Each construct maps its variables anew. Put "omp target data" around the loop, or use "omp target enter data" before it.
  small-transfers: Put "omp target data" around the loop, so that variables stay on the device. Pass scalars as firstprivate, and gather small arrays in one.
  wait-each-launch: Give the target constructs "nowait" and "depend", and use one "omp taskwait" where the host needs a result.
  tiny-kernels: Merge the target regions, or give each more iterations, for example with "collapse".
  host-gap: Start the next target region with "nowait" before this code, so that the two overlap; or make the code faster.
