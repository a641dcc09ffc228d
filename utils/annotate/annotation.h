/* Ranges and marks, whichever interface they come through. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "utils/base/compiler.h"

/* Pushes and pops nest within one domain.
 * Its texts need to last only for a call, but for `source`. */
struct domain {
	const char *source; /* a backend's name, or OWN_ANNOTATIONS */
	const char *name;   /* "" for none */
	size_t length;
	uintptr_t key;
	bool ends_at_exit; /* see RANGE_ENDS_AT_EXIT */
};

struct domain domain_named(const char *source, const char *name) SHARED(domain_named);

extern bool annotations_have_started SHARED(annotations_have_started);

bool annotations_start_now(void) SHARED(annotations_start_now);

/* Must have given true before anything below is called. False outside iprof. */
static ALWAYS_INLINE bool annotations_start(void)
{
	return likely(__atomic_load_n(&annotations_have_started, __ATOMIC_ACQUIRE)) ||
	       annotations_start_now();
}

/* These keep errno. Names need no NUL. */
void range_push(const struct domain *domain, const char *name, size_t length) SHARED(range_push);
void range_pop(const struct domain *domain) SHARED(range_pop);
void annotation_mark(const struct domain *domain, const char *name, size_t length)
	SHARED(annotation_mark);

/* A span is a range that need not nest, and that any thread may end. `key` is not zero. */
void span_start(uintptr_t key, const struct domain *domain, const char *name, size_t length)
	SHARED(span_start);
void span_end(uintptr_t key) SHARED(span_end);
