/* Memory comes from the arena that is in use, and is freed only with all of it.
 * Running out of memory ends iprof. */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include "utils/base/compiler.h"
#include "xprof/base/message.h"

struct arena *arena_create(void);
/* It must not be in use. NULL is ignored. */
void arena_free(struct arena *arena);
/* Returns the one that was in use. NULL stands for the first, which lasts until iprof exits. */
struct arena *arena_use(struct arena *arena);

static inline void arena_restore(struct arena **arena)
{
	arena_use(*arena);
}

/* Uses the arena until the end of the block. */
#define USE_ARENA(which) \
	__attribute__((cleanup(arena_restore), unused)) struct arena *outer_arena = arena_use(which)

_Noreturn void out_of_memory(void);

void *allocate(size_t size); /* zeros */
char *copy_text(const char *text, size_t length);
char *keep_text(const char *text);
PRINTF_LIKE(1) char *format_text(const char *format, ...);
__attribute__((format(printf, 1, 0))) char *vformat_text(const char *format, va_list arguments);

/* Adds to a list, which starts as NULL or "". */
const char *join_text(const char *list, const char *separator, const char *item);

/* Zeros, in no arena. Later children see the same bytes. */
void *allocate_shared(size_t size);

/* A growing array that starts as zeros. Appending moves the items, to the arena in use. */
#define ARRAY(type)           \
	struct {              \
		type *items;  \
		size_t count; \
	}

#define ARRAY_APPEND(array, ...)                                              \
	((array).items = array_with_room((array).items, (array).count,        \
					 sizeof(__typeof__(*(array).items))), \
	 (array).items[(array).count++] = (__VA_ARGS__))

#define FOR_EACH(item, array)                                    \
	for (__typeof__ (&*(array).items)(item) = (array).items; \
	     (item) && (item) < (array).items + (array).count; (item)++)

#define ARRAY_SORT(array, order)                                                                  \
	((array).count                                                                            \
		 ? qsort((array).items, (array).count, sizeof(__typeof__(*(array).items)), order) \
		 : (void)0)

void *array_with_room(void *items, size_t count, size_t item_size);
