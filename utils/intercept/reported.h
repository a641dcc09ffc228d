/*
 * Calls that no wrapper sees: a runtime reports the beginning and the end of each to a backend.
 * They are counted and traced like wrapped ones. On one thread they nest. All this keeps errno.
 */
#pragma once

#include "utils/intercept/wrapper.h"

#define MAX_REPORTED_ARGUMENTS 12

/* It must have given true before anything below is called. False if the run does not trace it. */
bool reported_start(struct backend *backend) SHARED(reported_start);

/* `arguments` has a word for each parameter of the function. They are read again at its end. */
void reported_begin(struct backend *backend, unsigned function, const uint64_t *arguments,
		    unsigned count) SHARED(reported_begin);
#define REPORTED_BEGIN(backend, function, ...)                               \
	reported_begin(backend, function, (const uint64_t[]){ __VA_ARGS__ }, \
		       COUNT_OF(((const uint64_t[]){ __VA_ARGS__ })))

/*
 * Ends the thread's innermost call of that function, and gives up those inside it. Returns it, or
 * NULL if it never began. That lasts until the thread's next call begins.
 */
const struct call *reported_end(const struct backend *backend, unsigned function, uint64_t result)
	SHARED(reported_end);
/* Likewise, for a function whose result has the spec's status type. */
void reported_fail(const struct backend *backend, unsigned function, int status)
	SHARED(reported_fail);
