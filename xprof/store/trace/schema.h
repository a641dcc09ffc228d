/* A run's event schema. Events are read by it alone, never by this build's numbering. */
#pragma once

#include <stdint.h>

#include "generated/own_events.h"
#include "xprof/base/memory.h"

#define MAX_FIELDS 64

struct constant {
	int64_t value;
	const char *name;
	const struct field *answer; /* if it names a query: how to show the result */
};

struct constant_group {
	const char *name;
	bool flags;
	ARRAY(struct constant) values;
};

/* The first four are numbers of 1, 2, 4 or 8 bytes. */
enum value_kind {
	KIND_UNSIGNED,
	KIND_SIGNED,
	KIND_FLOAT,
	KIND_ADDRESS,
	KIND_TIME,
	KIND_TEXT,
	KIND_STRUCTURE,
	KIND_BYTES
};
/* All but the first are what a pointer leads to,
 * and are stored with a capture state and a count. */
enum shape { SHAPE_PLAIN, SHAPE_VALUE, SHAPE_ARRAY, SHAPE_PROPERTIES, SHAPE_BLOB };

struct field {
	const char *name;
	enum shape shape;
	enum value_kind kind;
	size_t size;   /* of one element; 0 for text */
	size_t offset; /* in a structure, or among an event's leading fixed fields */
	const struct constant_group *constants;
	int typed_by;	    /* the entry's field that names the query that this answers, or -1 */
	bool is_characters; /* bytes that are text up to a NUL */
	ARRAY(struct field) members;
	const struct chain *chain; /* if its bytes are structures that start with a tag */
};

struct chain_link {
	uint32_t tag;
	struct field structure;
};

struct chain {
	const char *name;
	ARRAY(struct chain_link) links;
};

#define CLASS_OF_OWN_EVENT(symbol, name, kinds, first_fields) CLASS_##symbol,

enum event_class {
	CLASS_UNKNOWN, /* of a later release: the schema gives its length, and it can be listed */
	CLASS_ENTRY,
	CLASS_EXIT,
	CLASS_TRACEPOINT, /* the program's own LTTng tracepoint, which is not in the schema */
	FOR_EACH_OWN_EVENT(CLASS_OF_OWN_EVENT)
};

static inline bool class_names_backend(enum event_class class)
{
	return class >= CLASS_SUBMIT && class <= CLASS_MARK;
}

struct event_type {
	unsigned id;
	size_t index; /* in schema.events */
	const char *name;
	enum event_class class;
	const char *backend; /* of a call */
	const char *function;
	bool submits;
	const struct event_type *exit; /* of an entry, or NULL */
	const struct field
		*query; /* the entry's fixed field that names what it asks for, or NULL */
	ARRAY(struct field) fields;
	size_t fixed_count; /* the leading fields of fixed size */
	size_t fixed_size;
	/* If pointers led to all the others, and none is text, as in most calls: the size of each
	 * one's element, and then a 0. Otherwise NULL. */
	const uint32_t *pointee_sizes;
};

/* The first field of an exit. */
enum { FIELD_FAILED };

/* Where class_names_backend() holds. */
enum { FIELD_BACKEND = SUBMIT_BACKEND, FIELD_NAME = SUBMIT_NAME };

struct schema {
	ARRAY(struct event_type *) events;
	const struct event_type **by_id;
};

/* Returns NULL, or what went wrong. */
const char *schema_read(struct schema *schema, const char *run_directory);
