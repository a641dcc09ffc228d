/* MPI's error classes, which each ABI numbers in its own way. A run stores the standard's numbers.
 */
#pragma once

/* X(name, its number in the standard ABI, in Open MPI, in the MPICH family) */
/* clang-format off */
#define FOR_EACH_MPI_ERROR(X) \
	X(BUFFER, 1, 1, 1) X(COUNT, 2, 2, 2) X(TYPE, 3, 3, 3) \
	X(TAG, 4, 4, 4) X(COMM, 5, 5, 5) X(RANK, 6, 6, 6) \
	X(REQUEST, 7, 7, 19) X(ROOT, 8, 8, 7) X(GROUP, 9, 9, 8) \
	X(OP, 10, 10, 9) X(TOPOLOGY, 11, 11, 10) X(DIMS, 12, 12, 11) \
	X(ARG, 13, 13, 12) X(UNKNOWN, 14, 14, 13) X(TRUNCATE, 15, 15, 14) \
	X(OTHER, 16, 16, 15) X(INTERN, 17, 17, 16) X(PENDING, 18, 19, 18) \
	X(IN_STATUS, 19, 18, 17) X(ACCESS, 20, 20, 20) X(AMODE, 21, 21, 21) \
	X(ASSERT, 22, 22, 53) X(BAD_FILE, 23, 23, 22) X(BASE, 24, 24, 46) \
	X(CONVERSION, 25, 25, 23) X(DISP, 26, 26, 52) X(DUP_DATAREP, 27, 27, 24) \
	X(FILE_EXISTS, 28, 28, 25) X(FILE_IN_USE, 29, 29, 26) X(FILE, 30, 30, 27) \
	X(INFO_KEY, 31, 31, 29) X(INFO_NOKEY, 32, 32, 31) X(INFO_VALUE, 33, 33, 30) \
	X(INFO, 34, 34, 28) X(IO, 35, 35, 32) X(KEYVAL, 36, 36, 48) \
	X(LOCKTYPE, 37, 37, 47) X(NAME, 38, 38, 33) X(NO_MEM, 39, 39, 34) \
	X(NOT_SAME, 40, 40, 35) X(NO_SPACE, 41, 41, 36) X(NO_SUCH_FILE, 42, 42, 37) \
	X(PORT, 43, 43, 38) X(QUOTA, 44, 44, 39) X(READ_ONLY, 45, 45, 40) \
	X(RMA_ATTACH, 46, 69, 56) X(RMA_CONFLICT, 47, 46, 49) X(RMA_RANGE, 48, 68, 55) \
	X(RMA_SHARED, 49, 71, 57) X(RMA_SYNC, 50, 47, 50) X(SERVICE, 51, 48, 41) \
	X(SIZE, 52, 49, 51) X(SPAWN, 53, 50, 42) X(UNSUPPORTED_DATAREP, 54, 51, 43) \
	X(UNSUPPORTED_OPERATION, 55, 52, 44) X(WIN, 56, 53, 45) X(RMA_FLAVOR, 57, 70, 58)
/* clang-format on */

#define MPI_ERROR_CONSTANT(name, standard, open_mpi, mpich) thapi_MPI_ERR_##name = (standard),
enum mpi_error { thapi_MPI_SUCCESS, FOR_EACH_MPI_ERROR(MPI_ERROR_CONSTANT) };

/* For a code other than success. It asks MPI nothing, since that could fail in turn. */
__attribute__((pure, visibility("hidden"))) enum mpi_error mpi_error_class(int code);
