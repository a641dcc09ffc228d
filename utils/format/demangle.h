/* Kernels' names as reports show them. iprof links this; the application opens it as an add-on. */
#pragma once

#include "utils/base/compiler.h"

#define DEMANGLE_ADD_ON_FILE "libThapiDemangle.so"
/* The demangler needs stack in proportion to a name. */
#define DEMANGLE_STACK_SIZE (8u << 20)

/* The caller frees the result. NULL if the name is to be shown as it is. */
typedef char *demangler(const char *name);
EXPORTED demangler thapi_demangle;
