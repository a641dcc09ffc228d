# Finds one MPI's header. Whichever it is, the backend serves every MPI.
AC_ARG_WITH([mpi],
  [AS_HELP_STRING([--with-mpi@<:@=DIR@:>@], [any MPI's mpi.h, in DIR or DIR/include; by default that of mpicc])],
  [], [with_mpi=check])
AS_CASE([$with_mpi],
  [no], [],
  [yes|check], [
    AC_PATH_PROGS([MPICC], [mpicc mpicc.mpich mpicc.openmpi])
    mpi_directory=$(echo '@%:@include <mpi.h>' | ${MPICC:-$CC} -E -x c - 2>/dev/null |
      sed -n 's|^@%:@ 1 "\(.*\)/mpi\.h".*|\1|p' | head -n 1)],
  [AS_IF([test -f "$with_mpi/include/mpi.h"], [mpi_directory=$with_mpi/include],
         [test -f "$with_mpi/mpi.h"], [mpi_directory=$with_mpi],
         [AC_MSG_ERROR([--with-mpi: $with_mpi has neither mpi.h nor include/mpi.h])])])

have_mpi="no (turned off)"
AS_IF([test "$with_mpi" != no], [
  saved_CPPFLAGS=$CPPFLAGS
  AS_CASE([$mpi_directory], [''|/usr/include], [], [MPI_CPPFLAGS="-isystem $mpi_directory"])
  CPPFLAGS="$MPI_CPPFLAGS $CPPFLAGS -I$srcdir"
  AC_CHECK_DECL([MPI_Type_size_x], [have_mpi="yes (${mpi_directory:-the system's headers})"],
    [have_mpi="no (mpi.h of MPI 3 or later not found; Debian: libmpich-dev or libopenmpi-dev)"
     test "$with_mpi" = check || AC_MSG_ERROR([--with-mpi: $have_mpi])
     with_mpi=no MPI_CPPFLAGS=],
    [[#include "headers/mpi_api.h"]])
  CPPFLAGS=$saved_CPPFLAGS])
AC_SUBST([MPI_CPPFLAGS])
AM_CONDITIONAL([WITH_MPI], [test "$with_mpi" != no])
test "$with_mpi" = no || has_backend=yes
backend_summary="$backend_summary
  MPI:        $have_mpi"
