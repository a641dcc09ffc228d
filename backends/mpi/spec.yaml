header: headers/mpi_api.h
declared_in: [mpi.h, mpi_proto.h, mpio.h, mpi_abi.h, mpi_api.h, mpi_counted.h, mpi_errors.h]
own_prefix: thapi_
# Fortran's bindings call the profiling names, and so do other tools.
alias_prefix: P
prefixes: [MPI_]
exported: {functions: ["*"]}
# The conversions of handles are the bindings' own calls.
excluded: ["[!M]*", "MPI[!_]*", "*_c2f*", "*_f2c", "*_f2f08", "*_f082?", "*_toint", "*_fromint", "*_FN", "*_FN_NULL*"]
optional: ["MPI[[]*", "[*]_*"]
status: {type: int, success: [MPI_SUCCESS], no_runtime: MPI_ERR_OTHER, class: mpi_error_class, unreported: mpi_real_result}
opaque_handles: [MPI_Comm, MPI_Datatype, MPI_Errhandler, MPI_File, MPI_Group, MPI_Info, MPI_Message, MPI_Op, MPI_Request,
  MPI_Session, MPI_Win]

roles:
  - {is: other, names: ["MPI_Reduce_local*", MPI_Test_cancelled, "MPI_*_init", "MPI_*_init_c"]}
  - {is: wait, names: [MPI_Wait*, MPI_Probe, MPI_Mprobe, MPI_Win_flush*, MPI_Win_wait, MPI_Win_complete, MPI_Win_*lock*,
      "MPI_File_*_end", MPI_File_sync]}
  - {is: poll, names: [MPI_Test*, MPI_Iprobe, MPI_Improbe, MPI_Request_get_status*, MPI_Win_test, MPI_Parrived]}
  - {is: message, names: ["MPI_*[Ss]end", "MPI_*[Ss]end_c", "MPI_*[Rr]ecv*", MPI_Start*, MPI_Pready*]}
  - {is: collective, names: &collectives ["MPI_*[Bb]arrier*", "MPI_*[Bb]cast*", "MPI_*[Gg]ather*", "MPI_*[Ss]catter*",
      "MPI_*[Aa]lltoall*", "MPI_*[Rr]educe", "MPI_*[Rr]educe_[ci]*", "MPI_*[Ss]can*"]}
  - {is: collective, names: [MPI_Win_fence]}
  - {is: message, names: &transfers [MPI_Put*, MPI_Rput*, MPI_Get, MPI_Get_c, MPI_Rget*, "MPI_*[Aa]ccumulate*", MPI_Fetch_and_op,
      MPI_Compare_and_swap, "MPI_File_*read*", "MPI_File_*write*"]}

# Statuses and arrays of handles have no one layout, and requests are too hot to read with care.
pointers:
  - {is: address, names: ["MPI_T_*.*", MPI_Graph_*.index]}
  - {is: array, length: ndims, names: [dims, periods], except: ["MPI_Cart_get.*"]}
  - {is: array, length: n, names: [ranks]}
  - {is: value, direction: in, names: [MPI_*_free.comm, MPI_*_free.group, MPI_*_free.win, MPI_File_close.fh]}
  - {is: value, names: [rank, size, flag, count, index, outcount, provided, result, "new*", "comm_[cdg]*", group, win, fh, session]}
  - {is: address, names: ["*"]}

hooks_header: backends/mpi/hooks.h
callbacks:
  - {for: ["MPI_*_create_errhandler.*_fn", "MPI_Errhandler_create.*_fn"], after: "mpi_error_was_handled(argument1)"}
hot: [MPI_Send, MPI_Recv, MPI_Isend, MPI_Irecv, MPI_Sendrecv, MPI_Wait, MPI_Waitall, MPI_Test, MPI_Allreduce]
hooks:
  - {for: [MPI_Init, MPI_Init_thread], after: mpi_initialised(call)}
  - {for: [MPI_Session_init], after: mpi_session_began(call)}
  - for: [MPI_Comm_size, MPI_Comm_rank, MPI_Comm_remote_size, MPI_Comm_test_inter, MPI_Cartdim_get, MPI_Topo_test, "MPI_*raph_neighbors_count"]
    before: mpi_skip_bindings_query(call)

  # These describe a call to the hooks below.
  - {for: *collectives, state: mpi_call, before: "mpi_begin(state, call)"}
  - {for: *transfers, except: ["MPI_File_write*_end"], state: mpi_call, before: "mpi_begin(state, call)"}
  - for: ["MPI_*[Ss]end", "MPI_*[Ss]end_*", "MPI_*[Rr]ecv*", "MPI_*[Mm]probe", MPI_Start*, MPI_Cancel, MPI_Request_*, MPI_Wait*, MPI_Test,
      "MPI_Test[as]*", MPI_Comm_*dup*, MPI_Comm_create, MPI_Comm_create*_group, MPI_Comm_split*, MPI_Intercomm_*, "MPI_*[Gg]raph_create*",
      MPI_Cart_create, MPI_Cart_sub, MPI_Comm_free, MPI_Comm_disconnect, MPI_Comm_spawn*, MPI_Win_create, "MPI_Win_create_[cd]*",
      MPI_Win_allocate*, MPI_File_open, MPI_Group_from_session_pset, MPI_Session_finalize, MPI_Finalize]
    state: mpi_call
    before: mpi_begin(state, call)
  - {for: [MPI_Grequest_start, "MPI_*_iflush*"], state: mpi_call, before: "mpi_begin(state, call)"}
  - for: &posting ["MPI_I*", "MPI_*_init", "MPI_*_init_c", MPI_Comm_idup*, MPI_File_i*, "MPI_R[pga]*", MPI_Grequest_start, "MPI_*_iflush*"]
    having: [request]
    before: mpi_gives_request(state, request)
  - {for: ["MPI_*_init", "MPI_*_init_c"], having: [request], before: mpi_is_persistent(state)}
  - {for: ["MPI_*[Rr]ecv*", "MPI_*[Mm]probe", MPI_File_read*], having: [status], before: "mpi_needs_status(state, &status)"}
  - {for: *collectives, having: [count], before: "mpi_gives(state, count, datatype)"}
  - {for: *collectives, having: [sendcount], before: "mpi_gives(state, sendcount, sendtype)"}
  - {for: *collectives, having: [sendcounts, sendtype], before: "mpi_gives_each(state, sendcounts, sendtype, NULL)"}
  - {for: *collectives, having: [sendtypes], before: "mpi_gives_each(state, sendcounts, 0, sendtypes)"}
  - {for: *collectives, having: [recvcount, datatype], before: "mpi_gives(state, recvcount, datatype)"}
  - {for: *collectives, having: [recvcounts, datatype], before: "mpi_gives_each(state, recvcounts, datatype, NULL)"}
  - {for: &in_place ["MPI_[GA]*", "MPI_I[ga]*"], having: [recvcount], before: "mpi_may_give_in_place(state, sendbuf, recvcount, recvtype)"}
  - {for: *in_place, having: [recvcounts, recvtype], before: "mpi_may_give_each_in_place(state, sendbuf, recvcounts, recvtype, NULL)"}
  - {for: *in_place, having: [recvtypes], before: "mpi_may_give_each_in_place(state, sendbuf, recvcounts, 0, recvtypes)"}

  - for: ["MPI_*[Ss]end", "MPI_*[Ss]end_*"]
    except: [MPI_Psend_init]
    after: mpi_send(state, count, datatype, dest, tag, comm)
  - for: [MPI_Recv*, MPI_Irecv*]
    after: mpi_receive(state, source, tag, comm, result)
    failed: mpi_receive(state, source, tag, comm, result)
  - for: ["MPI_*endrecv", "MPI_*endrecv_c"]
    after: mpi_exchange(state, sendcount, sendtype, dest, sendtag, recvcount, recvtype, source, recvtag, comm, result)
    failed: mpi_exchange(state, sendcount, sendtype, dest, sendtag, recvcount, recvtype, source, recvtag, comm, result)
  - for: ["MPI_*endrecv_replace*"]
    after: mpi_exchange(state, count, datatype, dest, sendtag, count, datatype, source, recvtag, comm, result)
    failed: mpi_exchange(state, count, datatype, dest, sendtag, count, datatype, source, recvtag, comm, result)
  - {for: [MPI_Psend_init], after: "mpi_partitioned(state, OPERATION_SEND, partitions, count, datatype, dest, tag, comm)"}
  - {for: [MPI_Precv_init], after: "mpi_partitioned(state, OPERATION_RECEIVE, partitions, count, datatype, source, tag, comm)"}
  - {for: [MPI_Mprobe], after: "mpi_probed(state, comm, NULL, message)"}
  - {for: [MPI_Improbe], after: "mpi_probed(state, comm, flag, message)"}
  - for: ["MPI_*[Mm]recv*"]
    before: mpi_take_probed(state, message)
    after: mpi_receive_probed(state, result)
    failed: mpi_receive_probed(state, result)

  - {for: [MPI_Start], after: "mpi_start(state, 1, request)"}
  - {for: [MPI_Startall], after: "mpi_start(state, count, array_of_requests)"}
  - {for: [MPI_Cancel], before: "mpi_cancel(state, request)"}
  - {for: [MPI_Request_free], before: "mpi_wait_begin(state, 1, request, NULL, 0)", after: mpi_request_freed(state)}
  - {for: [MPI_Wait, MPI_Test], before: "mpi_wait_begin(state, 1, request, &status, 1)"}
  - {for: [MPI_Request_get_status], before: "mpi_wait_begin(state, 1, &request, &status, 1)"}
  - {for: ["MPI_*any"], before: "mpi_wait_begin(state, count, array_of_requests, &status, 1)"}
  - {for: [MPI_Waitall, MPI_Testall, MPI_Request_get_status_all], before: "mpi_wait_begin(state, count, array_of_requests, &array_of_statuses, count)"}
  - {for: ["MPI_*some"], before: "mpi_wait_begin(state, incount, array_of_requests, &array_of_statuses, incount)"}
  - {for: [MPI_Wait, MPI_Waitall], after: "mpi_wait_end(state, NULL, NULL, NULL, result)", failed: "mpi_wait_end(state, NULL, NULL, NULL, result)"}
  - for: [MPI_Test, MPI_Testall, MPI_Request_get_status, MPI_Request_get_status_all]
    after: mpi_wait_end(state, flag, NULL, NULL, result)
    failed: mpi_wait_end(state, flag, NULL, NULL, result)
  - {for: ["MPI_*any"], after: "mpi_wait_end(state, NULL, NULL, index, result)", failed: "mpi_wait_end(state, NULL, NULL, index, result)"}
  - for: ["MPI_*some"]
    after: mpi_wait_end(state, NULL, outcount, array_of_indices, result)
    failed: mpi_wait_end(state, NULL, outcount, array_of_indices, result)

  - {for: ["MPI_*[Bb]arrier*"], after: "mpi_synchronise(state, PATTERN_BARRIER, comm)"}
  - {for: ["MPI_*[Bb]cast*"], after: "mpi_broadcast(state, root, comm)"}
  - {for: [MPI_Scatter*, MPI_Iscatter*], after: "mpi_scatter(state, root, comm)"}
  - {for: [MPI_Gather*, MPI_Igather*, MPI_Reduce*, MPI_Ireduce*], having: [root], after: "mpi_gather(state, root, comm)"}
  - {for: [MPI_All*, MPI_Iall*], except: ["MPI_*toall*", MPI_Alloc_mem], after: "mpi_share(state, PATTERN_ALL_TO_ALL, comm)"}
  - {for: ["MPI_*[Ss]can*"], after: "mpi_share(state, PATTERN_PREFIX, comm)"}
  - {for: [MPI_Alltoall*, MPI_Ialltoall*], after: "mpi_all_to_all(state, comm)"}
  - {for: ["MPI_*educe_scatter*"], after: "mpi_reduce_scatter(state, comm)"}
  - {for: ["MPI_*eighbor_allgather*"], after: "mpi_neighbours(state, SAME_BLOCK_FOR_ALL, comm)"}
  - {for: ["MPI_*eighbor_alltoall*"], after: "mpi_neighbours(state, BLOCK_FOR_EACH, comm)"}

  - {for: *transfers, having: [origin_count], except: ["MPI_*et_accumulate*"], after: "mpi_access(state, origin_count, origin_datatype, target_rank)"}
  - {for: ["MPI_*et_accumulate*"], after: "mpi_fetch(state, origin_count, origin_datatype, result_count, result_datatype, target_rank, op)"}
  - {for: [MPI_Fetch_and_op], after: "mpi_fetch(state, 1, datatype, 1, datatype, target_rank, op)"}
  - {for: [MPI_Compare_and_swap], after: "mpi_fetch(state, 2, datatype, 1, datatype, target_rank, 0)"}
  - {for: ["MPI_File_*write*"], having: [count], after: "mpi_count_bytes(state, count, datatype)"}
  - {for: ["MPI_File_*read*"], except: ["*_begin*", "*_end"], after: "mpi_read(state, count, datatype)"}
  - {for: ["MPI_File_read*_begin*"], after: "mpi_read_began(state, count, datatype, fh)"}
  - {for: ["MPI_File_read*_end"], after: "mpi_read_ended(state, fh)"}

  - for: [MPI_Comm_*dup*, MPI_Comm_create, MPI_Comm_split*, MPI_Cart_sub, MPI_Win_create, "MPI_Win_create_[cd]*", MPI_Win_allocate*, MPI_File_open]
    after: mpi_synchronise(state, PATTERN_OTHER, comm)
  - {for: [MPI_Cart_create, "MPI_*[Gg]raph_create*"], after: "mpi_synchronise(state, PATTERN_OTHER, comm_old)"}
  - {for: [MPI_Comm_*dup*], after: "mpi_duplicated(state, comm, newcomm)"}
  - {for: [MPI_Comm_create, MPI_Comm_split*, MPI_Cart_sub], after: "mpi_derived(state, comm, 0, newcomm)"}
  - {for: [MPI_Comm_create_group], after: "mpi_derived(state, comm, tag, newcomm)"}
  - {for: [MPI_Cart_create], after: "mpi_derived(state, comm_old, 0, comm_cart)"}
  - {for: [MPI_Graph_create], after: "mpi_derived(state, comm_old, 0, comm_graph)"}
  - {for: [MPI_Dist_graph_create*], after: "mpi_derived(state, comm_old, 0, comm_dist_graph)"}
  - {for: [MPI_Intercomm_merge], after: "mpi_derived(state, intercomm, 0, newintracomm)"}
  - {for: [MPI_Intercomm_create], after: "mpi_joined(state, NULL, newintercomm)"}
  - {for: [MPI_Intercomm_create_from_groups], after: "mpi_joined(state, stringtag, newintercomm)"}
  - {for: [MPI_Comm_create_from_group], after: "mpi_joined(state, stringtag, newcomm)"}
  - for: [MPI_Comm_free, MPI_Comm_disconnect]
    before: mpi_freeing(state, comm)
    after: mpi_freed(state, result)
    failed: mpi_freed(state, result)
  - {for: [MPI_Group_from_session_pset], after: "mpi_session_used(state, session)"}
  - {for: [MPI_Session_finalize], before: "mpi_session_ending(state, session)"}
  - {for: [MPI_Comm_spawn*], after: "mpi_spawned(state, root, comm, intercomm)"}
  - {for: [MPI_Finalize], after: mpi_finalised(state)}
  - {for: *posting, having: [request], after: mpi_gave_request(state)}
