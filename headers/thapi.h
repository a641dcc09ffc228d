/*
 * Chooses the regions of a program that iprof records, and marks its own code. Outside iprof none
 * of this does anything.
 *
 *     cc app.c $(pkg-config --cflags --libs thapi)
 */
#ifndef THAPI_H
#define THAPI_H

#include "thapi/tracer.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The process's recording switch, which does not nest, and which any thread may set. Only these
 * two need -lThapi, and loading that switches recording off until the first thapi_start().
 */
void thapi_start(void);
void thapi_stop(void);

/* Ranges nest, and belong to their thread. Names are copied. */
THAPI_INLINE_ void thapi_range_push(const char *name)
{
	if (THAPI_FIND_(thapi_tracer_range_push))
		THAPI_FIND_(thapi_tracer_range_push)(name, name ? __builtin_strlen(name) : 0);
}

THAPI_INLINE_ void thapi_range_pop(void)
{
	if (THAPI_FIND_(thapi_tracer_range_pop))
		THAPI_FIND_(thapi_tracer_range_pop)();
}

THAPI_INLINE_ void thapi_mark(const char *name)
{
	if (THAPI_FIND_(thapi_tracer_mark))
		THAPI_FIND_(thapi_tracer_mark)(name, name ? __builtin_strlen(name) : 0);
}

#ifdef __cplusplus
}
#endif

/*
 * thapi_print(a, b, ...) records up to 12 values in the trace, each with its expression, type, file
 * and line. Each is evaluated once, with or without iprof.
 */
#if defined(__cplusplus) && __cplusplus >= 201103L
#include "thapi/print.hpp"
#elif !defined(__cplusplus) && defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#include "thapi/print.h"
#endif

#endif
