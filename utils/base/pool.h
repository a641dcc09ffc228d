/* Objects that are kept for reuse. The caller locks. All zeros is an empty pool. */
#pragma once

#include <stddef.h>

/* The first member of each object. */
struct pool_link {
	struct pool_link *next;
};

struct pool {
	struct pool_link *first;
	size_t count;
};

static inline void pool_put(struct pool *pool, struct pool_link *object)
{
	object->next = pool->first;
	pool->first = object;
	pool->count++;
}

/* The one that was put last, or NULL. */
static inline void *pool_take(struct pool *pool)
{
	struct pool_link *object = pool->first;

	if (object) {
		pool->first = object->next;
		pool->count--;
	}
	return object;
}
