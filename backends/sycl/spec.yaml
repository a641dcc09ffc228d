header: backends/sycl/calls.h
declared_in: [calls.h]
status: {type: sycl_outcome}

kinds:
  - {of: sycl_wait, are: [queue, event]}
  - {of: sycl_alloc, are: [usm, buffer]}
  - {of: sycl_free, are: [usm, buffer]}

roles:
  - {is: submit, names: [sycl_task]}
  - {is: wait, names: ["sycl_wait:*"]}
  - {is: allocate, names: ["sycl_alloc:*"]}
  - {is: free, names: ["sycl_free:*"]}

pointers:
  - {is: address, names: [address]}
