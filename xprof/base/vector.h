/* A growing array in no arena, for what is emptied and filled again. Starts as zeros. */
#pragma once

#include <string.h>

#include "xprof/base/memory.h"

#define VECTOR(type)                    \
	struct {                        \
		type *items;            \
		size_t count, capacity; \
	}

static inline void *vector_resized(void *items, size_t capacity, size_t item_size)
{
	items = reallocarray(items, capacity, item_size);
	if (!items)
		out_of_memory();
	return items;
}

#define VECTOR_ITEM_SIZE(vector) sizeof(__typeof__(*(vector).items))

#define VECTOR_RESIZE(vector, new_capacity)  \
	((vector).capacity = (new_capacity), \
	 (vector).items =                    \
		 vector_resized((vector).items, (vector).capacity, VECTOR_ITEM_SIZE(vector)))

#define VECTOR_APPEND(vector, ...)                                        \
	(unlikely((vector).count == (vector).capacity || !(vector).items) \
		 ? (void)VECTOR_RESIZE(vector, 2 * (vector).count + 4)    \
		 : (void)0,                                               \
	 (vector).items[(vector).count] = (__VA_ARGS__), (vector).count++)

/* The rest move to the front. */
#define VECTOR_DROP_FIRST(vector, dropped)                                                   \
	((dropped) ? (void)memmove((vector).items, (vector).items + (dropped),               \
				   ((vector).count -= (dropped)) * VECTOR_ITEM_SIZE(vector)) \
		   : (void)0)

/* How many items meet a condition that holds for the first ones and then never again, by bisection.
 * In the condition, `item` points to the one that is tried. */
#define COUNT_WHILE(vector, item, condition)                                            \
	({                                                                              \
		size_t low_ = 0;                                                        \
		for (size_t high_ = (vector).count; low_ < high_;) {                    \
			size_t middle_ = (low_ + high_) / 2;                            \
			__typeof__ (&*(vector).items)(item) = &(vector).items[middle_]; \
			if (condition)                                                  \
				low_ = middle_ + 1;                                     \
			else                                                            \
				high_ = middle_;                                        \
		}                                                                       \
		low_;                                                                   \
	})
