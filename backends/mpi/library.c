#include "backends/mpi/library.h"

#include <dlfcn.h>

#include "backends/mpi/hooks.h"
#include "utils/base/lock.h"
#include "utils/base/symbols.h"
#include "utils/record/caveats.h"

/* In an error code of MPICH's, also under the standard ABI, the other bits describe the instance.
 */
#define MPICH_CLASS_BITS 0x7f
#define MPICH_PROGRAMS_OWN_CLASS 0x40000000
#define STANDARD_LAST_CODE 16383

THREAD_LOCAL int mpi_handled_error;

struct library mpi;

/* clang-format off */
static const struct abi standard = {
	ABI_STANDARD, .handle_size = 8, .status_size = 32, .status_source = 0, .status_ignore = 0, .in_place = 1,
	.any_source = -1, .any_tag = -2, .proc_null = -3, .root = -4, .identical = 201, .cartesian = 211, .graph = 212, .thread_multiple = 4096,
	.world = 0x101, .self = 0x102, .null_comm = 0x100, .byte = 0x247, .no_op = 0x3d
};
static const struct abi open_mpi = {
	ABI_OPEN_MPI, .handle_size = 8, .status_size = 24, .status_source = 0, .status_ignore = 0, .in_place = 1,
	.any_source = -1, .any_tag = -1, .proc_null = -2, .root = -4, .identical = 0, .cartesian = 1, .graph = 2, .thread_multiple = 3
};
static const struct abi mpich = {
	ABI_MPICH, .handle_size = 4, .status_size = 20, .status_source = 8, .status_ignore = 1, .in_place = -1,
	.any_source = -2, .any_tag = -1, .proc_null = -1, .root = -3, .identical = 0, .cartesian = 2, .graph = 1, .thread_multiple = 3,
	.world = 0x44000000, .self = 0x44000001, .null_comm = 0x04000000, .byte = 0x4c00010d, .no_op = 0x5800000e
};
/* clang-format on */

/* Open MPI's handles are addresses of its variables, of which the program may hold the copy in use.
 */
static mpi_handle variable(const struct object *library, const char *name)
{
	void *global = libc_dlsym(RTLD_DEFAULT, name);

	return (uintptr_t)(global ? global : symbol_in(library, name));
}

/* A library's name tells nothing. MPICH has the standard's query under its own ABI too. */
static bool find_abi(const struct binding *functions, struct abi *abi)
{
	int (*get_version)(int *, int *) = functions[ID_PMPI_Abi_get_version].real;
	struct object library;
	int major = 0;
	int minor;

	if (!object_at(functions[ID_PMPI_Init].real, &library))
		return false;
	if (get_version && !get_version(&major, &minor) && major > 0) {
		*abi = standard;
	} else if (symbol_in(&library, "ompi_mpi_comm_world")) {
		*abi = open_mpi;
		abi->world = variable(&library, "ompi_mpi_comm_world");
		abi->self = variable(&library, "ompi_mpi_comm_self");
		abi->null_comm = variable(&library, "ompi_mpi_comm_null");
		abi->byte = variable(&library, "ompi_mpi_byte");
		abi->no_op = variable(&library, "ompi_mpi_op_no_op");
	} else if (symbol_in(&library, "MPIR_Dup_fn")) {
		*abi = mpich;
	}
	return abi->byte;
}

static bool find_queries(const struct binding *functions, struct library *library)
{
	bool has_all = true;

#define FIND_QUERY(name, ...) has_all &= !!(library->name = functions[ID_PMPI_##name].real);
	FOR_EACH_QUERY(FIND_QUERY)
	library->Comm_get_parent = functions[ID_PMPI_Comm_get_parent].real;
	library->Group_from_session_pset = functions[ID_PMPI_Group_from_session_pset].real;
	return has_all;
}

bool library_open(const struct call *call)
{
	static struct caveat unknown = {
		.code = "unknown-mpi",
		.sentence =
			"this MPI is not one that the tracer knows, so its calls are counted without their bytes and messages"
	};
	const struct binding *functions = call->binding->runtime->functions;
	struct library found = { 0 };

	if (library_serves(call))
		return true;

	bool is_known = find_queries(functions, &found) && find_abi(functions, &found.abi);

	/* Our failed look-ups are not the application's. */
	dlerror();
	tracer_lock();
	if (is_known && !mpi.init) {
		mpi = found;
		__atomic_store_n(&mpi.init, functions[ID_PMPI_Init].real, __ATOMIC_RELEASE);
	}
	tracer_unlock();
	if (!library_serves(call))
		caveat_set(&unknown, true);
	return library_serves(call);
}

enum mpi_error mpi_error_class(int code)
{
#define NUMBERS(name, standard, open_mpi, mpich) { standard, open_mpi, mpich },
	static const uint8_t classes[][3] = { FOR_EACH_MPI_ERROR(NUMBERS) };
	unsigned family = mpi.abi.family;

	if ((family == ABI_MPICH || (family == ABI_STANDARD && code > STANDARD_LAST_CODE)) &&
	    !(code & MPICH_PROGRAMS_OWN_CLASS))
		code &= MPICH_CLASS_BITS;
	for (unsigned i = 0; mpi.init && i < COUNT_OF(classes); i++)
		if (classes[i][family] == code)
			return classes[i][ABI_STANDARD];
	return thapi_MPI_ERR_UNKNOWN;
}
