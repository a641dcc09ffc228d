# Finds OpenCL's headers.
AC_ARG_WITH([opencl],
  [AS_HELP_STRING([--with-opencl@<:@=DIR@:>@], [OpenCL 3.0 headers, in DIR/CL or DIR/include/CL])],
  [], [with_opencl=check])
AS_CASE([$with_opencl], [yes|no|check], [],
  [AS_IF([test -f "$with_opencl/include/CL/cl.h"], [OPENCL_CPPFLAGS="-I$with_opencl/include"],
         [test -f "$with_opencl/CL/cl.h"], [OPENCL_CPPFLAGS="-I$with_opencl"],
         [AC_MSG_ERROR([--with-opencl: $with_opencl has neither CL/cl.h nor include/CL/cl.h])])])
AC_SUBST([OPENCL_CPPFLAGS])
have_opencl="no (turned off)"
AS_IF([test "$with_opencl" != no], [
  saved_CPPFLAGS=$CPPFLAGS
  CPPFLAGS="$OPENCL_CPPFLAGS $CPPFLAGS -I$srcdir"
  AC_CHECK_DECL([CL_QUEUE_PROPERTIES_ARRAY], [have_opencl=yes],
    [have_opencl="no (OpenCL 3.0 headers not found; Debian: opencl-c-headers)"],
    [[#include "headers/opencl_api.h"]])
  CPPFLAGS=$saved_CPPFLAGS])
AM_CONDITIONAL([WITH_OPENCL], [test "$have_opencl" = yes])
test "$have_opencl" != yes || has_backend=yes
backend_summary="$backend_summary
  OpenCL:     $have_opencl"
