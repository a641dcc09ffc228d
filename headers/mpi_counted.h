/* The functions that also have a large-count form. mpi_api.h includes this once for each form. */

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names */
/* clang-format off */
#define SEND const void *buf, COUNT count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm
#define RECEIVE void *buf, COUNT count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm
#define SENDS(Name, name) \
	COUNTED(Name, SEND); \
	COUNTED(I##name, SEND, MPI_Request *request); \
	COUNTED(Name##_init, SEND, MPI_Request *request)
SENDS(Send, send);
SENDS(Bsend, bsend);
SENDS(Ssend, ssend);
SENDS(Rsend, rsend);
COUNTED(Recv, RECEIVE, MPI_Status *status);
COUNTED(Irecv, RECEIVE, MPI_Request *request);
COUNTED(Recv_init, RECEIVE, MPI_Request *request);

/* A blocking and a non-blocking form. */
#define TWO(Name, Iname, ...) \
	COUNTED(Name, __VA_ARGS__, MPI_Status *status); \
	COUNTED(Iname, __VA_ARGS__, MPI_Request *request)
TWO(Mrecv, Imrecv, void *buf, COUNT count, MPI_Datatype datatype, MPI_Message *message);
TWO(Sendrecv, Isendrecv, const void *sendbuf, COUNT sendcount, MPI_Datatype sendtype, int dest, int sendtag, void *recvbuf, COUNT recvcount, MPI_Datatype recvtype, int source, int recvtag, MPI_Comm comm);
TWO(Sendrecv_replace, Isendrecv_replace, void *buf, COUNT count, MPI_Datatype datatype, int dest, int sendtag, int source, int recvtag, MPI_Comm comm);

#define COLLECTIVE(Name, name, ...) \
	COUNTED(Name, __VA_ARGS__, MPI_Comm comm); \
	COUNTED(I##name, __VA_ARGS__, MPI_Comm comm, MPI_Request *request); \
	COUNTED(Name##_init, __VA_ARGS__, MPI_Comm comm, MPI_Info info, MPI_Request *request)
#define SENT const void *sendbuf, COUNT sendcount, MPI_Datatype sendtype
#define RECEIVED void *recvbuf, COUNT recvcount, MPI_Datatype recvtype
#define SENT_V(displs) const void *sendbuf, const COUNT *sendcounts, const DISPLACEMENT *displs, MPI_Datatype sendtype
#define RECEIVED_V(displs) void *recvbuf, const COUNT *recvcounts, const DISPLACEMENT *displs, MPI_Datatype recvtype
#define BOTH_W(Displacement) \
	const void *sendbuf, const COUNT *sendcounts, const Displacement *sdispls, const MPI_Datatype *sendtypes, \
	void *recvbuf, const COUNT *recvcounts, const Displacement *rdispls, const MPI_Datatype *recvtypes
#define REDUCED(counts) const void *sendbuf, void *recvbuf, counts, MPI_Datatype datatype, MPI_Op op
COLLECTIVE(Bcast, bcast, void *buffer, COUNT count, MPI_Datatype datatype, int root);
COLLECTIVE(Gather, gather, SENT, RECEIVED, int root);
COLLECTIVE(Gatherv, gatherv, SENT, RECEIVED_V(displs), int root);
COLLECTIVE(Scatter, scatter, SENT, RECEIVED, int root);
COLLECTIVE(Scatterv, scatterv, SENT_V(displs), RECEIVED, int root);
COLLECTIVE(Allgather, allgather, SENT, RECEIVED);
COLLECTIVE(Allgatherv, allgatherv, SENT, RECEIVED_V(displs));
COLLECTIVE(Alltoall, alltoall, SENT, RECEIVED);
COLLECTIVE(Alltoallv, alltoallv, SENT_V(sdispls), RECEIVED_V(rdispls));
COLLECTIVE(Alltoallw, alltoallw, BOTH_W(DISPLACEMENT));
COLLECTIVE(Reduce, reduce, REDUCED(COUNT count), int root);
COLLECTIVE(Allreduce, allreduce, REDUCED(COUNT count));
COLLECTIVE(Scan, scan, REDUCED(COUNT count));
COLLECTIVE(Exscan, exscan, REDUCED(COUNT count));
COLLECTIVE(Reduce_scatter, reduce_scatter, REDUCED(const COUNT *recvcounts));
COLLECTIVE(Reduce_scatter_block, reduce_scatter_block, REDUCED(COUNT recvcount));
COLLECTIVE(Neighbor_allgather, neighbor_allgather, SENT, RECEIVED);
COLLECTIVE(Neighbor_allgatherv, neighbor_allgatherv, SENT, RECEIVED_V(displs));
COLLECTIVE(Neighbor_alltoall, neighbor_alltoall, SENT, RECEIVED);
COLLECTIVE(Neighbor_alltoallv, neighbor_alltoallv, SENT_V(sdispls), RECEIVED_V(rdispls));
COLLECTIVE(Neighbor_alltoallw, neighbor_alltoallw, BOTH_W(MPI_Aint));

#define ONE_SIDED(Name, name, ...) \
	COUNTED(Name, __VA_ARGS__, MPI_Win win); \
	COUNTED(R##name, __VA_ARGS__, MPI_Win win, MPI_Request *request)
#define ORIGIN void *origin_addr, COUNT origin_count, MPI_Datatype origin_datatype
#define TARGET int target_rank, MPI_Aint target_disp, COUNT target_count, MPI_Datatype target_datatype
ONE_SIDED(Put, put, const ORIGIN, TARGET);
ONE_SIDED(Get, get, ORIGIN, TARGET);
ONE_SIDED(Accumulate, accumulate, const ORIGIN, TARGET, MPI_Op op);
ONE_SIDED(Get_accumulate, get_accumulate, const ORIGIN, void *result_addr, COUNT result_count, MPI_Datatype result_datatype, TARGET, MPI_Op op);
COUNTED(Win_create, void *base, MPI_Aint size, DISPLACEMENT disp_unit, MPI_Info info, MPI_Comm comm, MPI_Win *win);
COUNTED(Win_allocate, MPI_Aint size, DISPLACEMENT disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr, MPI_Win *win);
COUNTED(Win_allocate_shared, MPI_Aint size, DISPLACEMENT disp_unit, MPI_Info info, MPI_Comm comm, void *baseptr, MPI_Win *win);
COUNTED(Win_shared_query, MPI_Win win, int rank, MPI_Aint *size, DISPLACEMENT *disp_unit, void *baseptr);

#define ACCESSES(verb, ...) \
	TWO(File_##verb, File_i##verb, MPI_File fh, __VA_ARGS__); \
	TWO(File_##verb##_all, File_i##verb##_all, MPI_File fh, __VA_ARGS__); \
	TWO(File_##verb##_shared, File_i##verb##_shared, MPI_File fh, __VA_ARGS__); \
	TWO(File_##verb##_at, File_i##verb##_at, MPI_File fh, MPI_Offset offset, __VA_ARGS__); \
	TWO(File_##verb##_at_all, File_i##verb##_at_all, MPI_File fh, MPI_Offset offset, __VA_ARGS__); \
	COUNTED(File_##verb##_ordered, MPI_File fh, __VA_ARGS__, MPI_Status *status); \
	COUNTED(File_##verb##_ordered_begin, MPI_File fh, __VA_ARGS__); \
	COUNTED(File_##verb##_all_begin, MPI_File fh, __VA_ARGS__); \
	COUNTED(File_##verb##_at_all_begin, MPI_File fh, MPI_Offset offset, __VA_ARGS__)
ACCESSES(read, void *buf, COUNT count, MPI_Datatype datatype);
ACCESSES(write, const void *buf, COUNT count, MPI_Datatype datatype);

COUNTED(Op_create, mpi_callback *user_fn, int commute, MPI_Op *op);
COUNTED(Register_datarep, const char *datarep, void *read_conversion_fn, void *write_conversion_fn, void *dtype_file_extent_fn, void *extra_state);
COUNTED(Reduce_local, const void *inbuf, void *inoutbuf, COUNT count, MPI_Datatype datatype, MPI_Op op);
COUNTED(Buffer_attach, void *buffer, COUNT size);
COUNTED(Buffer_detach, void *buffer_addr, COUNT *size);
COUNTED(Comm_attach_buffer, MPI_Comm comm, void *buffer, COUNT size);
COUNTED(Comm_detach_buffer, MPI_Comm comm, void *buffer_addr, COUNT *size);
COUNTED(Session_attach_buffer, MPI_Session session, void *buffer, COUNT size);
COUNTED(Session_detach_buffer, MPI_Session session, void *buffer_addr, COUNT *size);
COUNTED(Get_count, const MPI_Status *status, MPI_Datatype datatype, COUNT *count);
COUNTED(Get_elements, const MPI_Status *status, MPI_Datatype datatype, COUNT *count);
COUNTED(Status_set_elements, MPI_Status *status, MPI_Datatype datatype, COUNT count);
COUNTED(Pack, const void *inbuf, COUNT incount, MPI_Datatype datatype, void *outbuf, COUNT outsize, COUNT *position, MPI_Comm comm);
COUNTED(Unpack, const void *inbuf, COUNT insize, COUNT *position, void *outbuf, COUNT outcount, MPI_Datatype datatype, MPI_Comm comm);
COUNTED(Pack_size, COUNT incount, MPI_Datatype datatype, MPI_Comm comm, COUNT *size);
COUNTED(Type_size, MPI_Datatype datatype, COUNT *size);
#define DERIVED MPI_Datatype oldtype, MPI_Datatype *newtype
COUNTED(Type_contiguous, COUNT count, DERIVED);
COUNTED(Type_vector, COUNT count, COUNT blocklength, COUNT stride, DERIVED);
COUNTED(Type_indexed, COUNT count, const COUNT *array_of_blocklengths, const COUNT *array_of_displacements, DERIVED);
COUNTED(Type_create_indexed_block, COUNT count, COUNT blocklength, const COUNT *array_of_displacements, DERIVED);
COUNTED(Type_create_subarray, int ndims, const COUNT *array_of_sizes, const COUNT *array_of_subsizes, const COUNT *array_of_starts, int order, DERIVED);
COUNTED(Type_create_darray, int size, int rank, int ndims, const COUNT *array_of_gsizes, const int *array_of_distribs, const int *array_of_dargs, const int *array_of_psizes, int order, DERIVED);
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

#undef COUNT
#undef DISPLACEMENT
#undef COUNTED
