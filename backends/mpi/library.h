/* The MPI library of this process: its ABI, which is known only at run time, and questions to it.
 */
#pragma once

#include <string.h>

#include "generated/mpi_functions.h"
#include "utils/base/lock.h"
#include "utils/intercept/call.h"

/* As a wrapper gets it: where handles have 32 bits, the others are undefined. */
typedef uint64_t mpi_handle;

#define LARGEST_STATUS 32

struct abi {
	enum { ABI_STANDARD, ABI_OPEN_MPI, ABI_MPICH } family;
	size_t handle_size;
	size_t status_size;
	size_t status_source; /* the offset of the source, which the tag and the error follow */
	intptr_t status_ignore, in_place;
	int any_source, any_tag, proc_null, root;
	int identical, cartesian, graph, thread_multiple;
	mpi_handle world, self, null_comm, byte, no_op;
};

/* X(name, parameters) for the functions that the backend calls. Every MPI 3 has them. */
#define FOR_EACH_QUERY(X)                                                         \
	X(Initialized, int *)                                                     \
	X(Query_thread, int *)                                                    \
	X(Type_size_x, mpi_handle, int64_t *)                                     \
	X(Status_set_elements_x, void *, mpi_handle, int64_t)                     \
	X(Get_elements_x, const void *, mpi_handle, int64_t *)                    \
	X(Test_cancelled, const void *, int *)                                    \
	X(Comm_rank, mpi_handle, int *)                                           \
	X(Comm_size, mpi_handle, int *)                                           \
	X(Comm_remote_size, mpi_handle, int *)                                    \
	X(Comm_test_inter, mpi_handle, int *)                                     \
	X(Comm_group, mpi_handle, mpi_handle *)                                   \
	X(Comm_remote_group, mpi_handle, mpi_handle *)                            \
	X(Group_rank, mpi_handle, int *)                                          \
	X(Group_size, mpi_handle, int *)                                          \
	X(Group_compare, mpi_handle, mpi_handle, int *)                           \
	X(Group_translate_ranks, mpi_handle, int, const int *, mpi_handle, int *) \
	X(Group_free, mpi_handle *)                                               \
	X(Topo_test, mpi_handle, int *)                                           \
	X(Cartdim_get, mpi_handle, int *)                                         \
	X(Cart_shift, mpi_handle, int, int, int *, int *)                         \
	X(Graph_neighbors_count, mpi_handle, int, int *)                          \
	X(Dist_graph_neighbors_count, mpi_handle, int *, int *, int *)

#define QUERY_MEMBER(name, ...) int (*name)(__VA_ARGS__);

/* An argument that MPI ignores may be anything, and asking about it would abort the job. */
struct library {
	const void
		*init; /* its PMPI_Init, which tells it from another MPI; NULL until it is known */
	struct abi abi;
	bool is_threaded;	 /* several threads may be in it at once */
	bool has_plain_statuses; /* status_stored_bytes() was tried, and is right */
	FOR_EACH_QUERY(QUERY_MEMBER)
	/* These may be NULL. */
	int (*Comm_get_parent)(mpi_handle *);
	int (*Group_from_session_pset)(mpi_handle, const char *, mpi_handle *);
};

extern HIDDEN struct library mpi;

/* Once MPI has started. False if its ABI is unknown, or another MPI was first. */
bool library_open(const struct call *call);

static inline bool library_serves(const struct call *call)
{
	const void *init = __atomic_load_n(&mpi.init, __ATOMIC_ACQUIRE);

	return init && init == call->binding->runtime->functions[ID_PMPI_Init].real;
}

/* Over the backend's records. Below MPI_THREAD_MULTIPLE the program makes one call at a time. */
static inline void mpi_lock(void)
{
	if (mpi.is_threaded)
		tracer_lock();
}

static inline void mpi_unlock(void)
{
	if (mpi.is_threaded)
		tracer_unlock();
}

static inline mpi_handle handle_value(mpi_handle handle)
{
	return mpi.abi.handle_size == sizeof(uint32_t) ? (uint32_t)handle : handle;
}

static inline mpi_handle handle_at(const void *array, int index)
{
	return mpi.abi.handle_size == sizeof(uint32_t) ? ((const uint32_t *)array)[index]
						       : ((const uint64_t *)array)[index];
}

enum status_member { STATUS_SOURCE, STATUS_TAG, STATUS_ERROR };

static inline int status_get(const void *status, enum status_member member)
{
	return ((const int *)((const char *)status + mpi.abi.status_source))[member];
}

/* From the members that are private to MPI, as Open MPI and MPICH have them. */
static inline uint64_t status_stored_bytes(const void *status)
{
	const uint32_t *words = status;

	if (mpi.abi.family == ABI_OPEN_MPI)
		return words[4] | (uint64_t)words[5] << 32;
	return words[0] | (uint64_t)(words[1] >> 1) << 32;
}

static inline uint64_t status_bytes(const void *status)
{
	int64_t bytes = 0;

	if (likely(mpi.has_plain_statuses))
		return status_stored_bytes(status);
	mpi.Get_elements_x(status, mpi.abi.byte, &bytes);
	return bytes > 0 ? (uint64_t)bytes : 0;
}

/* With no elements, some MPIs accept any type. */
static inline uint64_t bytes_of(int64_t count, mpi_handle type)
{
	int64_t size = 0;

	if (count > 0)
		mpi.Type_size_x(type, &size);
	return size > 0 ? (uint64_t)count * (uint64_t)size : 0;
}

/* The answer of a query such as Comm_size. */
static inline int ask(int (*query)(mpi_handle, int *), mpi_handle handle)
{
	int answer = 0;

	query(handle, &answer);
	return answer;
}
