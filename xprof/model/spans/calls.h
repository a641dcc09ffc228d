/* Pairs each exit of a stream with its entry. */
#pragma once

#include "xprof/store/trace/event.h"

/* Calls nest only through callbacks and layers. Past this depth the outermost is forgotten. */
#define MAX_OPEN_CALLS 1024

struct open_call {
	const struct event_type *type;
	uint64_t ticks;
	const struct constant *query; /* what it asks for, if it is a query that the schema knows */
	uint64_t stack;		      /* or 0 */
};

/* Starts as zeros. */
struct open_calls {
	struct open_call *calls;
	size_t count, capacity;
	uint64_t next_stack; /* from the event that comes before an entry */
};

static inline struct open_call *calls_enter(struct open_calls *open, const struct event *entry)
{
	/* A trace may have very many streams, and few of them nest. */
	if (open->count == open->capacity && open->capacity < MAX_OPEN_CALLS) {
		open->capacity = open->capacity ? 2 * open->capacity : 1;

		struct open_call *larger = allocate(open->capacity * sizeof(*larger));

		open->calls = open->count
				      ? memcpy(larger, open->calls, open->count * sizeof(*larger))
				      : larger;
	}
	if (open->count == MAX_OPEN_CALLS)
		memmove(open->calls, open->calls + 1, --open->count * sizeof(*open->calls));
	open->calls[open->count] =
		(struct open_call){ entry->type, entry->ticks, NULL, open->next_stack };
	open->next_stack = 0;
	return &open->calls[open->count++];
}

/* NULL if the entry is not there: it was lost, or made before a fork. */
static inline const struct open_call *calls_leave(struct open_calls *open, const struct event *exit)
{
	for (size_t depth = open->count; depth-- > 0;) {
		if (open->calls[depth].type->id + 1 == exit->type->id) {
			open->count = depth;
			return &open->calls[depth];
		}
	}
	return NULL;
}
