/* Ids that tie events together. A thread's ids rise, so the larger of two is the inner one. */
#pragma once

#include <stdint.h>

#include "utils/base/compiler.h"

/* A thread takes ids in blocks of this many. */
#define CORRELATION_BLOCK (1u << 20)

struct correlations {
	uint64_t next;
	uint64_t call;	     /* that the thread is in */
	uint64_t range;	     /* likewise */
	uint64_t ended_call; /* whose hooks are running, or ran last */
};

extern HIDDEN THREAD_LOCAL struct correlations correlations;

extern HIDDEN uint64_t correlation_blocks;

static ALWAYS_INLINE uint64_t correlation_new(void)
{
	if (unlikely(correlations.next % CORRELATION_BLOCK == 0))
		correlations.next = __atomic_fetch_add(&correlation_blocks, 1, __ATOMIC_RELAXED) *
					    CORRELATION_BLOCK +
				    1;
	return correlations.next++;
}

static ALWAYS_INLINE uint64_t correlation_parent(void)
{
	return correlations.call > correlations.range ? correlations.call : correlations.range;
}
