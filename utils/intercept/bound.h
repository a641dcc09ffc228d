/* Wrappers that stand for one particular function pointer. */
#pragma once

#include "utils/intercept/backend.h"

/*
 * What a look-up of `function` must return in place of `real`. That is `real` itself, and the run
 * says so, when all of the function's wrappers are taken.
 */
void *bound_wrapper(struct runtime *runtime, unsigned function, void *real) SHARED(bound_wrapper);

/* The application's callbacks for one parameter of one function, each with a wrapper. */
struct callback_site {
	const char *function_name;
	void *const *wrappers;
	void *callbacks[CALLBACK_WRAPPERS];
};

/* The wrapper is bound to the function alone, so user data passes as it is and nothing is freed. */
void *bound_callback(struct callback_site *site, void *callback) SHARED(bound_callback);

struct call;

/* After an API's own look-up by name: wraps its answer, or notes that the headers lack it. */
void bound_extension(const struct call *call, const char *name, void **function)
	SHARED(bound_extension);
