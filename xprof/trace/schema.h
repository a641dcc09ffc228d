/* A run's event schema. Events are read by it alone, never by this build's numbering. */
#pragma once

#include <stdint.h>

#include "xprof/memory.h"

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

enum event_role {
	ROLE_OTHER,
	ROLE_ENTRY,
	ROLE_EXIT,
	ROLE_TOGGLE_START,
	ROLE_TOGGLE_STOP,
	ROLE_SUBMIT,
	ROLE_TRAFFIC,
	ROLE_COMMAND,
	ROLE_WITHDRAW,
	ROLE_RANGE_PUSH,
	ROLE_RANGE_POP,
	ROLE_RANGE_START,
	ROLE_RANGE_END,
	ROLE_RANGE_PATH,
	ROLE_MARK,
	ROLE_PRINT,
	ROLE_PUBLISHED,
	ROLE_STACK,
	ROLE_USERS /* the program's own LTTng tracepoint, which is not in the schema */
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

/* The fields of the tracer's own events, and the first of an exit. */
enum { FIELD_FAILED };
enum { FIELD_BACKEND, FIELD_NAME };
enum {
	TRAFFIC_DIRECTION = 2,
	TRAFFIC_BYTES,
	SUBMIT_KIND
}; /* an older submission has none of them */
enum {
	COMMAND_DEVICE_NAME = 2,
	COMMAND_DEVICE,
	COMMAND_SUBDEVICE,
	COMMAND_QUEUE,
	COMMAND_DIRECTION,
	COMMAND_BYTES,
	COMMAND_STREAM,
	COMMAND_VTID,
	COMMAND_SUBMIT_TIME,
	COMMAND_START_TIME,
	COMMAND_DURATION,
	COMMAND_BUSY,
	COMMAND_HAS_SHAPE,
	COMMAND_SHAPE,
	/* An older command ends here. */
	COMMAND_KIND = COMMAND_SHAPE + 6,
	COMMAND_PATH,
	COMMAND_STACK
};
enum { FIELD_STACK };
enum { RANGE_DOMAIN_LENGTH = 2, RANGE_ID, RANGE_START_TIME, RANGE_STREAM, RANGE_VTID };
enum { PATH_ID = 3, PATH_OUTER, PATH_NESTS };
enum { PRINT_EXPRESSION, PRINT_VALUE, PRINT_KIND = 5 };
enum { PUBLISHED_STREAM, PUBLISHED_NAME, PUBLISHED_TYPE, PUBLISHED_CORRELATION = 10 };

struct schema {
	ARRAY(struct event_type *) events;
	const struct event_type **by_id;
};

/* Returns NULL, or what went wrong. */
const char *schema_read(struct schema *schema, const char *run_directory);
