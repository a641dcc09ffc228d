/*
 * Any MPI's header will do. What the backend looks into, and what older headers lack, is declared
 * again below as thapi_MPI_*, with the standard's names for the parameters. These declarations
 * replace the header's, so every build wraps them in the same way.
 */
#pragma once

#include <mpi.h>

#include "headers/mpi_errors.h"

#ifndef MPI_SESSION_NULL
typedef struct thapi_session *MPI_Session;
#endif

/* Fortran's and C++'s callbacks come in through the C functions too, with further arguments. */
typedef long mpi_callback(long, long, long, long, long, long, long, long);

/* clang-format off */
#define DECLARE(name, ...) int thapi_MPI_##name(__VA_ARGS__)

#define COUNT int
#define DISPLACEMENT int
#define COUNTED(name, ...) DECLARE(name, __VA_ARGS__)
#include "headers/mpi_counted.h"

#define COUNT MPI_Count
#define DISPLACEMENT MPI_Aint
#define COUNTED(name, ...) DECLARE(name##_c, __VA_ARGS__)
#include "headers/mpi_counted.h"

DECLARE(Barrier, MPI_Comm comm);
DECLARE(Ibarrier, MPI_Comm comm, MPI_Request *request);
DECLARE(Barrier_init, MPI_Comm comm, MPI_Info info, MPI_Request *request);

DECLARE(Mprobe, int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status);
DECLARE(Improbe, int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message, MPI_Status *status);
DECLARE(Psend_init, const void *buf, int partitions, MPI_Count count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm, MPI_Info info, MPI_Request *request);
DECLARE(Precv_init, void *buf, int partitions, MPI_Count count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm, MPI_Info info, MPI_Request *request);
DECLARE(Pready, int partition, MPI_Request request);
DECLARE(Pready_range, int partition_low, int partition_high, MPI_Request request);
DECLARE(Pready_list, int length, const int *array_of_partitions, MPI_Request request);
DECLARE(Parrived, MPI_Request request, int partition, int *flag);

DECLARE(Start, MPI_Request *request);
DECLARE(Startall, int count, MPI_Request *array_of_requests);
DECLARE(Cancel, MPI_Request *request);
DECLARE(Request_free, MPI_Request *request);
DECLARE(Wait, MPI_Request *request, MPI_Status *status);
DECLARE(Test, MPI_Request *request, int *flag, MPI_Status *status);
DECLARE(Request_get_status, MPI_Request request, int *flag, MPI_Status *status);
#define OF_ANY int count, MPI_Request *array_of_requests, int *index
DECLARE(Waitany, OF_ANY, MPI_Status *status);
DECLARE(Testany, OF_ANY, int *flag, MPI_Status *status);
DECLARE(Request_get_status_any, OF_ANY, int *flag, MPI_Status *status);
#define OF_ALL int count, MPI_Request *array_of_requests
DECLARE(Waitall, OF_ALL, MPI_Status *array_of_statuses);
DECLARE(Testall, OF_ALL, int *flag, MPI_Status *array_of_statuses);
DECLARE(Request_get_status_all, OF_ALL, int *flag, MPI_Status *array_of_statuses);
#define OF_SOME int incount, MPI_Request *array_of_requests, int *outcount, int *array_of_indices, MPI_Status *array_of_statuses
DECLARE(Waitsome, OF_SOME);
DECLARE(Testsome, OF_SOME);
DECLARE(Request_get_status_some, OF_SOME);

DECLARE(Comm_dup, MPI_Comm comm, MPI_Comm *newcomm);
DECLARE(Comm_dup_with_info, MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm);
DECLARE(Comm_idup, MPI_Comm comm, MPI_Comm *newcomm, MPI_Request *request);
DECLARE(Comm_idup_with_info, MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm, MPI_Request *request);
DECLARE(Comm_create, MPI_Comm comm, MPI_Group group, MPI_Comm *newcomm);
DECLARE(Comm_split, MPI_Comm comm, int color, int key, MPI_Comm *newcomm);
DECLARE(Comm_split_type, MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm *newcomm);
DECLARE(Comm_create_group, MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *newcomm);
DECLARE(Comm_create_from_group, MPI_Group group, const char *stringtag, MPI_Info info, MPI_Errhandler errhandler, MPI_Comm *newcomm);
DECLARE(Intercomm_create, MPI_Comm local_comm, int local_leader, MPI_Comm peer_comm, int remote_leader, int tag, MPI_Comm *newintercomm);
DECLARE(Intercomm_create_from_groups, MPI_Group local_group, int local_leader, MPI_Group remote_group, int remote_leader, const char *stringtag, MPI_Info info, MPI_Errhandler errhandler, MPI_Comm *newintercomm);
DECLARE(Intercomm_merge, MPI_Comm intercomm, int high, MPI_Comm *newintracomm);
DECLARE(Cart_create, MPI_Comm comm_old, int ndims, const int *dims, const int *periods, int reorder, MPI_Comm *comm_cart);
DECLARE(Cart_sub, MPI_Comm comm, const int *remain_dims, MPI_Comm *newcomm);
DECLARE(Graph_create, MPI_Comm comm_old, int nnodes, const int *index, const int *edges, int reorder, MPI_Comm *comm_graph);
DECLARE(Dist_graph_create, MPI_Comm comm_old, int n, const int *sources, const int *degrees, const int *destinations, const int *weights, MPI_Info info, int reorder, MPI_Comm *comm_dist_graph);
DECLARE(Dist_graph_create_adjacent, MPI_Comm comm_old, int indegree, const int *sources, const int *sourceweights, int outdegree, const int *destinations, const int *destweights, MPI_Info info, int reorder, MPI_Comm *comm_dist_graph);
DECLARE(Comm_free, MPI_Comm *comm);
DECLARE(Comm_disconnect, MPI_Comm *comm);
DECLARE(Comm_spawn, const char *command, char **argv, int maxprocs, MPI_Info info, int root, MPI_Comm comm, MPI_Comm *intercomm, int *array_of_errcodes);
DECLARE(Comm_spawn_multiple, int count, char **array_of_commands, char ***array_of_argv, const int *array_of_maxprocs, const MPI_Info *array_of_info, int root, MPI_Comm comm, MPI_Comm *intercomm, int *array_of_errcodes);

DECLARE(Fetch_and_op, const void *origin_addr, void *result_addr, MPI_Datatype datatype, int target_rank, MPI_Aint target_disp, MPI_Op op, MPI_Win win);
DECLARE(Compare_and_swap, const void *origin_addr, const void *compare_addr, void *result_addr, MPI_Datatype datatype, int target_rank, MPI_Aint target_disp, MPI_Win win);
DECLARE(Win_create_dynamic, MPI_Info info, MPI_Comm comm, MPI_Win *win);
DECLARE(File_open, MPI_Comm comm, const char *filename, int amode, MPI_Info info, MPI_File *fh);
DECLARE(File_read_all_end, MPI_File fh, void *buf, MPI_Status *status);
DECLARE(File_read_at_all_end, MPI_File fh, void *buf, MPI_Status *status);
DECLARE(File_read_ordered_end, MPI_File fh, void *buf, MPI_Status *status);

DECLARE(Keyval_create, mpi_callback *copy_fn, mpi_callback *delete_fn, int *keyval, void *extra_state);
DECLARE(Comm_create_keyval, mpi_callback *comm_copy_attr_fn, mpi_callback *comm_delete_attr_fn, int *comm_keyval, void *extra_state);
DECLARE(Type_create_keyval, mpi_callback *type_copy_attr_fn, mpi_callback *type_delete_attr_fn, int *type_keyval, void *extra_state);
DECLARE(Win_create_keyval, void *win_copy_attr_fn, mpi_callback *win_delete_attr_fn, int *win_keyval, void *extra_state);
DECLARE(Comm_create_errhandler, mpi_callback *comm_errhandler_fn, MPI_Errhandler *errhandler);
DECLARE(File_create_errhandler, mpi_callback *file_errhandler_fn, MPI_Errhandler *errhandler);
DECLARE(Win_create_errhandler, mpi_callback *win_errhandler_fn, MPI_Errhandler *errhandler);
DECLARE(Session_create_errhandler, mpi_callback *session_errhandler_fn, MPI_Errhandler *errhandler);
DECLARE(Grequest_start, mpi_callback *query_fn, mpi_callback *free_fn, mpi_callback *cancel_fn, void *extra_state, MPI_Request *request);

DECLARE(T_event_handle_free, void *event_registration, void *user_data, void *free_cb_function);
DECLARE(T_event_register_callback, void *event_registration, int cb_safety, MPI_Info info, void *user_data, void *event_cb_function);
DECLARE(T_event_set_dropped_handler, void *event_registration, void *dropped_cb_function);

/* It is variadic, and some tools take a name after the level. */
DECLARE(Pcontrol, int level, void *argument1, void *argument2, void *argument3, void *argument4, void *argument5);

/* Removed in MPI 3.0, but still in the libraries. */
DECLARE(Address, void *location, MPI_Aint *address);
DECLARE(Errhandler_create, mpi_callback *comm_errhandler_fn, MPI_Errhandler *errhandler);
DECLARE(Errhandler_get, MPI_Comm comm, MPI_Errhandler *errhandler);
DECLARE(Errhandler_set, MPI_Comm comm, MPI_Errhandler errhandler);
DECLARE(Type_extent, MPI_Datatype datatype, MPI_Aint *extent);
DECLARE(Type_lb, MPI_Datatype datatype, MPI_Aint *displacement);
DECLARE(Type_ub, MPI_Datatype datatype, MPI_Aint *displacement);
DECLARE(Type_hvector, int count, int blocklength, MPI_Aint stride, MPI_Datatype oldtype, MPI_Datatype *newtype);
DECLARE(Type_hindexed, int count, int *array_of_blocklengths, MPI_Aint *array_of_displacements, MPI_Datatype oldtype, MPI_Datatype *newtype);
DECLARE(Type_struct, int count, int *array_of_blocklengths, MPI_Aint *array_of_displacements, MPI_Datatype *array_of_types, MPI_Datatype *newtype);

/* Macros in some MPIs. */
MPI_Aint thapi_MPI_Aint_add(MPI_Aint base, MPI_Aint disp);
MPI_Aint thapi_MPI_Aint_diff(MPI_Aint addr1, MPI_Aint addr2);

/* The rest of MPI 4.0. */
DECLARE(Session_init, MPI_Info info, MPI_Errhandler errhandler, MPI_Session *session);
DECLARE(Session_finalize, MPI_Session *session);
DECLARE(Session_get_info, MPI_Session session, MPI_Info *info_used);
DECLARE(Session_get_num_psets, MPI_Session session, MPI_Info info, int *npset_names);
DECLARE(Session_get_nth_pset, MPI_Session session, MPI_Info info, int n, int *pset_len, char *pset_name);
DECLARE(Session_get_pset_info, MPI_Session session, const char *pset_name, MPI_Info *info);
DECLARE(Session_call_errhandler, MPI_Session session, int errorcode);
DECLARE(Session_get_errhandler, MPI_Session session, MPI_Errhandler *errhandler);
DECLARE(Session_set_errhandler, MPI_Session session, MPI_Errhandler errhandler);
DECLARE(Group_from_session_pset, MPI_Session session, const char *pset_name, MPI_Group *newgroup);
DECLARE(Info_create_env, int argc, char **argv, MPI_Info *info);
DECLARE(Info_get_string, MPI_Info info, const char *key, int *buflen, char *value, int *flag);
DECLARE(Type_create_hindexed_c, MPI_Count count, const MPI_Count *array_of_blocklengths, const MPI_Count *array_of_displacements, MPI_Datatype oldtype, MPI_Datatype *newtype);
DECLARE(Type_create_hindexed_block_c, MPI_Count count, MPI_Count blocklength, const MPI_Count *array_of_displacements, MPI_Datatype oldtype, MPI_Datatype *newtype);
DECLARE(Type_create_hvector_c, MPI_Count count, MPI_Count blocklength, MPI_Count stride, MPI_Datatype oldtype, MPI_Datatype *newtype);
DECLARE(Type_create_resized_c, MPI_Datatype oldtype, MPI_Count lb, MPI_Count extent, MPI_Datatype *newtype);
DECLARE(Type_create_struct_c, MPI_Count count, const MPI_Count *array_of_blocklengths, const MPI_Count *array_of_displacements, const MPI_Datatype *array_of_types, MPI_Datatype *newtype);
DECLARE(Type_get_contents_c, MPI_Datatype datatype, MPI_Count max_integers, MPI_Count max_addresses, MPI_Count max_large_counts, MPI_Count max_datatypes, int *array_of_integers, MPI_Aint *array_of_addresses, MPI_Count *array_of_large_counts, MPI_Datatype *array_of_datatypes);
DECLARE(Type_get_envelope_c, MPI_Datatype datatype, MPI_Count *num_integers, MPI_Count *num_addresses, MPI_Count *num_large_counts, MPI_Count *num_datatypes, int *combiner);
DECLARE(Type_get_extent_c, MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent);
DECLARE(Type_get_true_extent_c, MPI_Datatype datatype, MPI_Count *true_lb, MPI_Count *true_extent);
DECLARE(File_get_type_extent_c, MPI_File fh, MPI_Datatype datatype, MPI_Count *extent);
DECLARE(Pack_external_c, const char *datarep, const void *inbuf, MPI_Count incount, MPI_Datatype datatype, void *outbuf, MPI_Count outsize, MPI_Count *position);
DECLARE(Pack_external_size_c, const char *datarep, MPI_Count incount, MPI_Datatype datatype, MPI_Count *size);
DECLARE(Unpack_external_c, const char *datarep, const void *inbuf, MPI_Count insize, MPI_Count *position, void *outbuf, MPI_Count outcount, MPI_Datatype datatype);

/* The rest of MPI 4.1 and 5.0. */
DECLARE(Buffer_flush, void);
DECLARE(Buffer_iflush, MPI_Request *request);
DECLARE(Comm_flush_buffer, MPI_Comm comm);
DECLARE(Comm_iflush_buffer, MPI_Comm comm, MPI_Request *request);
DECLARE(Session_flush_buffer, MPI_Session session);
DECLARE(Session_iflush_buffer, MPI_Session session, MPI_Request *request);
DECLARE(Get_hw_resource_info, MPI_Info *hw_info);
DECLARE(Remove_error_class, int errorclass);
DECLARE(Remove_error_code, int errorcode);
DECLARE(Remove_error_string, int errorcode);
DECLARE(Status_get_source, const MPI_Status *status, int *source);
DECLARE(Status_get_tag, const MPI_Status *status, int *tag);
DECLARE(Status_get_error, const MPI_Status *status, int *error);
DECLARE(Status_set_source, MPI_Status *status, int source);
DECLARE(Status_set_tag, MPI_Status *status, int tag);
DECLARE(Status_set_error, MPI_Status *status, int error);
DECLARE(Type_get_value_index, MPI_Datatype value_type, MPI_Datatype index_type, MPI_Datatype *pair_type);
DECLARE(Abi_get_version, int *abi_major, int *abi_minor);
DECLARE(Abi_get_info, MPI_Info *info);
DECLARE(Abi_get_fortran_info, MPI_Info *info);
DECLARE(Abi_set_fortran_info, MPI_Info info);
DECLARE(Abi_get_fortran_booleans, int logical_size, void *logical_true, void *logical_false, int *is_set);
DECLARE(Abi_set_fortran_booleans, int logical_size, void *logical_true, void *logical_false);
/* clang-format on */
