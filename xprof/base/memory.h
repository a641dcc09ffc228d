/* Allocation for a program that reports once and exits. Running out of memory ends it. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#include "utils/base/compiler.h"
#include "xprof/base/message.h"

/* These live until iprof exits, and are never freed. */
void *allocate(size_t size);	    /* zeros */
void *allocate_shared(size_t size); /* likewise; later children see the same bytes */
char *copy_text(const char *text, size_t length);
char *keep_text(const char *text);
PRINTF_LIKE(1) char *format_text(const char *format, ...);
__attribute__((format(printf, 1, 0))) char *vformat_text(const char *format, va_list arguments);

/* A growing array that starts as zeros, and lives as long. Appending moves the items. */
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

void *array_with_room(void *items, size_t count, size_t item_size);
