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

#define ROLE_OF_OWN_EVENT(symbol, name, kinds, first_fields) ROLE_##symbol,

enum event_role {
	ROLE_OTHER,
	ROLE_ENTRY,
	ROLE_EXIT,
	ROLE_USERS, /* the program's own LTTng tracepoint, which is not in the schema */
	FOR_EACH_OWN_EVENT(ROLE_OF_OWN_EVENT)
};

static inline bool role_names_backend(enum event_role role)
{
	return role >= ROLE_SUBMIT && role <= ROLE_MARK;
}

struct event_type {
	unsigned id;
	size_t index; /* in schema.events */
	const char *name;
	enum event_role role;
	const char *backend; /* of a call */
	const char *function;
	bool submits;
	ARRAY(struct field) fields;
	size_t fixed_count; /* the leading fields of fixed size */
	size_t fixed_size;
};

/* The first field of an exit. */
enum { FIELD_FAILED };

/* Names for the fields that several of the tracer's events share, and shorter ones for others.
 * Those past an event's `first_fields` are absent from an older run. */
enum {
	FIELD_BACKEND = SUBMIT_BACKEND,
	FIELD_NAME = SUBMIT_NAME,
	FIELD_STACK = STACK_STACK,
	RANGE_DOMAIN_LENGTH = RANGE_END_DOMAIN_LENGTH,
	RANGE_ID = RANGE_END_ID,
	RANGE_START_TIME = RANGE_END_START_TIME,
	COMMAND_STREAM = COMMAND_SUBMIT_STREAM,
	COMMAND_VTID = COMMAND_SUBMIT_VTID,
	COMMAND_DURATION = COMMAND_DURATION_NS,
	COMMAND_BUSY = COMMAND_BUSY_NS,
	COMMAND_SHAPE = COMMAND_GLOBAL_X,
	COMMAND_PATH = COMMAND_RANGE_PATH
};

struct schema {
	ARRAY(struct event_type *) events;
	const struct event_type **by_id;
};

/* Returns NULL, or what went wrong. */
const char *schema_read(struct schema *schema, const char *run_directory);
