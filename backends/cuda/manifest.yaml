api: cuda
level: 1
runtime: {libraries: [libcuda]}
options:
  - name: cuda-timing
    value: SOURCE
    help: events (the default), or cupti for exact times and kernels in graphs
    choices: [events, cupti]
    needs_device_timing: true
