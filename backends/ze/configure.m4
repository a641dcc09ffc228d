# Finds Level Zero's headers.
AC_ARG_WITH([level-zero],
  [AS_HELP_STRING([--with-level-zero@<:@=DIR@:>@],
    [Level Zero 1.4 headers or later, in DIR/level_zero or DIR/include/level_zero])],
  [], [with_level_zero=check])
AS_CASE([$with_level_zero], [yes|no|check], [],
  [AS_IF([test -f "$with_level_zero/include/level_zero/ze_api.h"], [ZE_CPPFLAGS="-isystem $(realpath "$with_level_zero/include")"],
         [test -f "$with_level_zero/level_zero/ze_api.h"], [ZE_CPPFLAGS="-isystem $(realpath "$with_level_zero")"],
         [AC_MSG_ERROR([--with-level-zero: $with_level_zero has neither level_zero/ze_api.h nor include/level_zero/ze_api.h])])])
# As a system directory of ours, it would come before the compiler's own.
test "$ZE_CPPFLAGS" != "-isystem /usr/include" || ZE_CPPFLAGS=
AC_SUBST([ZE_CPPFLAGS])
have_level_zero="no (turned off)"
AS_IF([test "$with_level_zero" != no], [
  saved_CPPFLAGS=$CPPFLAGS
  CPPFLAGS="$ZE_CPPFLAGS $CPPFLAGS -I$srcdir"
  AC_CHECK_DECL([ZE_API_VERSION_1_4], [have_level_zero=yes],
    [have_level_zero="no (headers of API 1.4 or later not found; Debian: libze-dev)"
     test "$with_level_zero" = check || AC_MSG_ERROR([--with-level-zero: $have_level_zero])],
    [[#include "headers/level_zero_api.h"]])
  # Each function that level_zero_later.h can declare, and that these headers do not.
  echo '#include <level_zero/ze_api.h>' | $CC $CPPFLAGS -E -P - >conftest.ze 2>/dev/null
  for name in $(sed -n 's/^#ifdef LACKS_//p' "$srcdir/headers/level_zero_later.h"); do
    grep -qw "$name" conftest.ze || ZE_CPPFLAGS="$ZE_CPPFLAGS -DLACKS_$name"
  done
  rm conftest.ze
  CPPFLAGS=$saved_CPPFLAGS])
AM_CONDITIONAL([WITH_LEVEL_ZERO], [test "$have_level_zero" = yes])
test "$have_level_zero" != yes || has_backend=yes
backend_summary="$backend_summary
  Level Zero: $have_level_zero"
