AC_PREREQ([2.69])
AC_INIT([thapi], [0.1.0])
AC_CONFIG_SRCDIR([xprof/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AS
AC_PROG_LN_S
AC_PROG_RANLIB

dnl Intel's Skylake family is slow at a branch that crosses 32 bytes. That costs a traced call a sixth of its time.
AC_MSG_CHECKING([how to align branches])
saved_CFLAGS=$CFLAGS
for ALIGN_BRANCHES in -mbranches-within-32B-boundaries -Wa,-mbranches-within-32B-boundaries ''; do
  CFLAGS="$saved_CFLAGS -Werror $ALIGN_BRANCHES"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([extern int unused;])], [break])
done
CFLAGS=$saved_CFLAGS
AC_MSG_RESULT([${ALIGN_BRANCHES:-no way}])
AC_SUBST([ALIGN_BRANCHES])
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg-config is needed; ./dev build installs it])])
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([strict],
  [AS_HELP_STRING([--enable-strict], [make the warnings of the compiler and the generator errors])])
AM_CONDITIONAL([STRICT], [test "$enable_strict" = yes])

# Before glibc 2.34 these are libraries of their own.
AC_SEARCH_LIBS([dlvsym], [dl], [], [AC_MSG_ERROR([the GNU C library is needed])])
AC_SEARCH_LIBS([pthread_create], [pthread])

# iprof
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11], [],
  [AC_MSG_ERROR([Jansson is needed (Debian: libjansson-dev)])])
AC_CHECK_HEADERS([libiberty/demangle.h demangle.h], [have_demangle_h=yes; break])
AC_CHECK_LIB([iberty], [cplus_demangle_v3_callback], [have_libiberty=yes])
AS_IF([test "$have_demangle_h$have_libiberty" = yesyes],
  [DEMANGLE_LIBS=-liberty
   AC_DEFINE([HAVE_LIBIBERTY], [1], [The demangler is that of libiberty, and not that of libsupc++.])],
  [AC_CHECK_LIB([supc++], [__gcclibcxx_demangle_callback], [DEMANGLE_LIBS=-lsupc++],
    [AC_MSG_ERROR([a demangler is needed: libiberty (Debian: libiberty-dev; Red Hat: binutils-devel), or g++])])])
AC_SUBST([DEMANGLE_LIBS])

# The generator. The first Python on PATH is often not the one that has the system's modules.
AC_ARG_VAR([PYTHON], [Python 3.9 or later, with the modules clang, jinja2 and yaml])
AC_CACHE_CHECK([for a Python with libclang, Jinja and PyYAML], [ac_cv_path_PYTHON],
  [AC_PATH_PROGS_FEATURE_CHECK([PYTHON], [python3],
    ["$ac_path_PYTHON" -c 'import sys, jinja2, yaml, clang.cindex as c; c.Index.create(); sys.exit(sys.version_info < (3, 9))' \
       2>&AS_MESSAGE_LOG_FD && ac_cv_path_PYTHON=$ac_path_PYTHON ac_path_PYTHON_found=:],
    [AC_MSG_ERROR([none found (Debian: python3-clang python3-jinja2 python3-yaml; pip: libclang jinja2 pyyaml); set PYTHON to choose one])],
    [$PATH:/usr/bin])])
PYTHON=$ac_cv_path_PYTHON
# libclang must read the headers that the compiler reads, which may be for another machine or in an environment.
PARSER_FLAGS="-nostdlibinc$(LC_ALL=C $CC -E -v -x c /dev/null 2>&1 |
  sed -n '/^#include <...> search/,/^End of search/s/^ / -idirafter /p' | tr -d '\n')"
AS_IF([test "$cross_compiling" = yes], [PARSER_FLAGS="$PARSER_FLAGS --target=$host_alias"])
AC_SUBST([PARSER_FLAGS])

# Backends
dnl Each adds a line to backend_summary, and sets has_backend if it can be built.
m4_foreach_w([THAPI_FILE], m4_esyscmd([echo backends/*/configure.m4]), [m4_sinclude(THAPI_FILE)])
AS_IF([test -z "$has_backend"], [AC_MSG_ERROR([no backend can be built:$backend_summary])])

AC_ARG_ENABLE([example-backend],
  [AS_HELP_STRING([--enable-example-backend], [add the backend of docs/adding-an-api.md])])
AM_CONDITIONAL([WITH_EXAMPLE_BACKEND], [test "$enable_example_backend" = yes])

AC_ARG_WITH([lttng], [AS_HELP_STRING([--without-lttng], [leave out the LTTng-UST transport])], [], [with_lttng=check])
have_lttng="no (turned off)"
AS_IF([test "$with_lttng" != no], [
  have_lttng=yes
  no_lttng="no (Debian: liblttng-ust-dev liblttng-ctl-dev libbabeltrace2-dev)"
  PKG_CHECK_MODULES([LTTNG_UST], [lttng-ust >= 2.13], [], [have_lttng=$no_lttng])
  PKG_CHECK_MODULES([LTTNG_TOOLS], [lttng-ctl >= 2.13 babeltrace2], [], [have_lttng=$no_lttng])])
AS_IF([test "$with_lttng" = yes && test "$have_lttng" != yes], [AC_MSG_ERROR([--with-lttng: $have_lttng])])
AM_CONDITIONAL([WITH_LTTNG], [test "$have_lttng" = yes])

AC_ARG_WITH([stacks], [AS_HELP_STRING([--without-stacks], [leave out call stacks and CPU sampling])], [], [with_stacks=check])
have_stacks="no (turned off)"
AS_IF([test "$with_stacks" != no], [
  have_stacks=yes
  no_stacks="no (Debian: libunwind-dev libdw-dev)"
  PKG_CHECK_MODULES([LIBUNWIND], [libunwind >= 1.3], [], [have_stacks=$no_stacks])
  PKG_CHECK_MODULES([LIBDW], [libdw >= 0.171], [], [have_stacks=$no_stacks])])
AS_IF([test "$with_stacks" = yes && test "$have_stacks" != yes], [AC_MSG_ERROR([--with-stacks: $have_stacks])])
AM_CONDITIONAL([WITH_STACKS], [test "$have_stacks" = yes])

AC_ARG_WITH([sqlite], [AS_HELP_STRING([--without-sqlite], [leave out --export])], [], [with_sqlite=check])
have_sqlite="no (turned off)"
AS_IF([test "$with_sqlite" != no],
  [PKG_CHECK_MODULES([SQLITE], [sqlite3 >= 3.26], [have_sqlite=yes], [have_sqlite="no (Debian: libsqlite3-dev)"])])
AS_IF([test "$with_sqlite" = yes && test "$have_sqlite" != yes], [AC_MSG_ERROR([--with-sqlite: $have_sqlite])])
AM_CONDITIONAL([WITH_SQLITE], [test "$have_sqlite" = yes])

AC_ARG_WITH([xxhash], [AS_HELP_STRING([--without-xxhash], [leave out --hash-transfers])], [], [with_xxhash=check])
have_xxhash="no (turned off)"
AS_IF([test "$with_xxhash" != no],
  [PKG_CHECK_MODULES([XXHASH], [libxxhash >= 0.8], [have_xxhash=yes], [have_xxhash="no (Debian: libxxhash-dev)"])])
AS_IF([test "$with_xxhash" = yes && test "$have_xxhash" != yes], [AC_MSG_ERROR([--with-xxhash: $have_xxhash])])
AM_CONDITIONAL([WITH_XXHASH], [test "$have_xxhash" = yes])

AC_ARG_ENABLE([sdt], [AS_HELP_STRING([--enable-sdt], [put a SystemTap probe at each wrapper's entry and exit])],
  [], [enable_sdt=no])
AS_IF([test "$enable_sdt" = yes],
  [AC_CHECK_HEADER([sys/sdt.h], [],
    [AC_MSG_ERROR([--enable-sdt needs sys/sdt.h (Debian: systemtap-sdt-dev)])])])
AM_CONDITIONAL([WITH_SDT], [test "$enable_sdt" = yes])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka="no (Debian: libcmocka-dev)"])
AM_CONDITIONAL([WITH_CMOCKA], [test "$have_cmocka" = yes])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([

  prefix:     $prefix
  generator:  $PYTHON$backend_summary
  LTTng:      $have_lttng
  stacks:     $have_stacks
  SQLite:     $have_sqlite
  hashing:    $have_xxhash
  SDT probes: $enable_sdt
  unit tests: $have_cmocka
])
