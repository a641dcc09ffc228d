/*
 * To convert an array, a Fortran binding may first ask MPI for its length. That call is not the
 * program's. It comes from a function of the binding's that is named after some other call.
 */
#include <dlfcn.h>
#include <fnmatch.h>

#include "backends/mpi/hooks.h"

enum { PROGRAMS_CALL = 1, BINDINGS_CALL };

static struct handle_map by_return_address;

/* Cray's library is named after its compiler too. Open MPI 5 has some helpers in its C library. */
static bool is_in_binding(const Dl_info *place)
{
	return !fnmatch("*/libmpi*fort*.so*", place->dli_fname, 0) ||
	       !fnmatch("*/libmpi_mpifh.so*", place->dli_fname, 0) ||
	       !fnmatch("ompi_fortran_*", place->dli_sname, 0);
}

static uintptr_t classify(const void *caller, const char *function)
{
	Dl_info place;

	if (!dladdr(caller, &place) || !place.dli_sname || !is_in_binding(&place))
		return PROGRAMS_CALL;
	return strcasestr(place.dli_sname, function + strlen("MPI_")) ? PROGRAMS_CALL
								      : BINDINGS_CALL;
}

void mpi_skip_bindings_query(struct call *call)
{
	const void *caller = call_return_address(call);

	if (!call->kept)
		return;
	tracer_lock();

	uintptr_t kind = (uintptr_t)handle_map_get(&by_return_address, (uintptr_t)caller);

	tracer_unlock();
	if (!kind) {
		kind = classify(caller, mpi_backend.functions[call->binding->function].name);
		tracer_lock();
		handle_map_put(&by_return_address, (uintptr_t)caller, (void *)kind);
		tracer_unlock();
	}
	call->kept = kind == PROGRAMS_CALL;
}
