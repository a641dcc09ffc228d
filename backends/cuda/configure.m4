# Finds CUDA's headers, for both the driver's backend and the runtime's.
AC_ARG_WITH([cuda],
  [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@], [the CUDA 12 or 13 toolkit; by default nvcc's, else CUDA_HOME])],
  [], [with_cuda=check])
AC_ARG_VAR([CUDA_HOME], [the CUDA toolkit, if nvcc is not on PATH])
AS_CASE([$with_cuda],
  [no], [],
  [yes|check], [
    AC_PATH_PROG([NVCC], [nvcc])
    for CUDA_DIRECTORY in "${NVCC%/bin/nvcc}" "$(realpath -q "$NVCC" | sed 's|/bin/nvcc$||')" "$CUDA_HOME" /usr/local/cuda ''; do
      test -n "$CUDA_DIRECTORY" && test -f "$CUDA_DIRECTORY/include/cuda.h" && break
    done],
  [test -f "$with_cuda/include/cuda.h" || AC_MSG_ERROR([--with-cuda: $with_cuda has no include/cuda.h])
   CUDA_DIRECTORY=$(realpath "$with_cuda")])

have_cuda="no (turned off)" have_cudart=no have_cupti=no
AS_IF([test "$with_cuda" != no], [
  for directory in include extras/CUPTI/include; do
    AS_IF([test -n "$CUDA_DIRECTORY" && test "$CUDA_DIRECTORY" != /usr && test -d "$CUDA_DIRECTORY/$directory"],
      [CUDA_CPPFLAGS="$CUDA_CPPFLAGS -isystem $CUDA_DIRECTORY/$directory"])
  done
  saved_CPPFLAGS=$CPPFLAGS
  CPPFLAGS="$CUDA_CPPFLAGS $CPPFLAGS -I$srcdir"
  AC_CHECK_DECL([cuGetProcAddress_v2], [have_cuda="yes (${CUDA_DIRECTORY:-the system's headers})"],
    [have_cuda="no (cuda.h and cudaProfiler.h of CUDA 12 or later not found; use --with-cuda=DIR)"
     test "$with_cuda" = check || AC_MSG_ERROR([--with-cuda: $have_cuda])
     with_cuda=no],
    [[#include "headers/cuda_api.h"]])
  AS_IF([test "$with_cuda" != no], [
    AC_CHECK_DECL([cudaProfilerStart], [have_cudart=yes], [], [[#include "headers/cudart_api.h"]])
    AC_CHECK_HEADER([cupti_activity.h],
      [have_cupti=yes
       AC_DEFINE([HAVE_CUPTI_H], [1], [CUPTI's headers were found.])])],
    [CUDA_CPPFLAGS=])
  CPPFLAGS=$saved_CPPFLAGS])
AC_SUBST([CUDA_DIRECTORY])
AC_SUBST([CUDA_CPPFLAGS])
AC_DEFINE_UNQUOTED([CUDA_DIRECTORY], ["$CUDA_DIRECTORY"], [The toolkit of the build, the last place to look for CUPTI.])
AM_CONDITIONAL([WITH_CUDA], [test "$with_cuda" != no])
AM_CONDITIONAL([WITH_CUDART], [test "$have_cudart" = yes])
AM_CONDITIONAL([WITH_CUPTI], [test "$have_cupti" = yes])
test "$with_cuda" = no || has_backend=yes
backend_summary="$backend_summary
  CUDA:       $have_cuda
  cudart:     $have_cudart
  CUPTI:      $have_cupti"
