# A row for each kind of target region and of data operation, under THAPI's names.
header: backends/omp/calls.h
declared_in: [calls.h]

kinds:
  - of: ompt_callback_target_emi
    are: [target, enter_data, exit_data, update, nowait, enter_data_nowait, exit_data_nowait, update_nowait]
  - of: ompt_callback_target_data_op_emi
    are: [alloc, transfer_to_device, transfer_from_device, delete, associate, disassociate,
          alloc_async, transfer_to_device_async, transfer_from_device_async, delete_async]

roles:
  - {is: allocate, names: ["*:alloc*"]}
  - {is: free, names: ["*:delete*"]}
  - {is: transfer, names: ["*:transfer_*", "*:enter_data*", "*:exit_data*", "*:update*"]}
  - {is: submit, names: ["ompt_callback_target_emi:*", ompt_callback_target_submit_emi]}
  - {is: region, names: [ompt_callback_parallel]}

pointers:
  - {is: address, names: ["*"]}
