#include "xprof/store/trace/schema.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "utils/format/packets.h"
#include "xprof/base/escape.h"
#include "xprof/base/files.h"
#include "xprof/base/json_files.h"

#define MAX_ELEMENT_SIZE 65536
#define MAX_NESTING 8
#define MAX_PARTS 16
#define MAX_GROUPS 2048

typedef ARRAY(struct constant_group) group_list;
typedef ARRAY(struct chain) chain_list;

/* "" if there is none. The JSON tree is never freed, so its texts need no copy. */
static const char *text_in(const json_t *value)
{
	const char *text = json_string_value(value);

	return text ? escape_controls(text, "") : "";
}

static const char *text_of(const json_t *object, const char *key)
{
	return text_in(json_object_get(object, key));
}

static json_int_t number_of(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

static bool is(const char *text, const char *word)
{
	return !strcmp(text, word);
}

static const struct constant_group *find_group(group_list groups, const char *name)
{
	if (!name[0])
		return NULL;
	FOR_EACH (group, groups)
		if (is(group->name, name))
			return group;
	return NULL;
}

static const struct field *answer_for(group_list groups, const char *yields)
{
	struct field *answer = allocate(sizeof(*answer));

	answer->kind = is(yields, "text")     ? KIND_TEXT
		       : is(yields, "handle") ? KIND_ADDRESS
					      : KIND_UNSIGNED;
	answer->size = is(yields, "handle") || is(yields, "size") ? sizeof(uint64_t) : 0;
	answer->constants = find_group(groups, yields);
	if (answer->constants)
		answer->kind = KIND_SIGNED;
	return answer;
}

static group_list read_groups(json_t *constants)
{
	group_list groups = { 0 };
	const char *name;
	json_t *source;

	json_object_foreach(constants, name, source) ARRAY_APPEND(
		groups,
		(struct constant_group){ .name = keep_text(name),
					 .flags = json_is_true(json_object_get(source, "flags")) });
	FOR_EACH (group, groups) {
		json_t *values = json_object_get(json_object_get(constants, group->name), "values");

		for (size_t i = 0; i < json_array_size(values); i++) {
			json_t *value = json_array_get(values, i);
			const char *yields = text_in(json_array_get(value, 2));

			ARRAY_APPEND(
				group->values,
				(struct constant){ json_integer_value(json_array_get(value, 1)),
						   text_in(json_array_get(value, 0)),
						   yields[0] ? answer_for(groups, yields) : NULL });
		}
	}
	return groups;
}

static enum value_kind kind_of(const char *kind, size_t size, bool has_members)
{
	if (is(kind, "text"))
		return KIND_TEXT;
	if (is(kind, "structure") && has_members)
		return KIND_STRUCTURE;
	if (size > sizeof(uint64_t) || size & (size - 1) || is(kind, "array"))
		return KIND_BYTES;
	if (is(kind, "float") && size >= sizeof(float))
		return KIND_FLOAT;
	if (is(kind, "signed"))
		return KIND_SIGNED;
	if (is(kind, "time"))
		return KIND_TIME;
	return is(kind, "unsigned") || is(kind, "character") ? KIND_UNSIGNED : KIND_ADDRESS;
}

static enum shape shape_of(const char *shape)
{
	if (!shape[0])
		return SHAPE_PLAIN;
	if (is(shape, "value") || is(shape, "string"))
		return SHAPE_VALUE;
	return is(shape, "blob") || is(shape, "chain") ? SHAPE_BLOB
	       : is(shape, "properties")	       ? SHAPE_PROPERTIES
						       : SHAPE_ARRAY;
}

/* NOLINTNEXTLINE(misc-no-recursion): structures nest, to a limit */
static bool read_field(struct field *field, json_t *source, group_list groups, int depth)
{
	json_t *type = json_object_get(source, "type");
	json_t *members = json_object_get(type, "fields");
	size_t end = 0;

	*field = (struct field){
		.name = text_of(source, "name"),
		.shape = shape_of(text_of(source, "shape")),
		.size = (size_t)number_of(type, "size"),
		.offset = (size_t)number_of(source, "offset"),
		.is_characters = json_is_true(json_object_get(type, "characters")),
		.constants = find_group(groups, text_of(source, "constants")),
		.typed_by = json_object_get(source, "typed_by") ? (int)number_of(source, "typed_by")
								: -1,
	};
	field->kind = kind_of(text_of(type, "kind"), field->size, json_array_size(members));
	if (depth > MAX_NESTING || field->size > MAX_ELEMENT_SIZE ||
	    field->offset > MAX_ELEMENT_SIZE || (field->kind == KIND_TEXT) != !field->size)
		return false;
	for (size_t i = 0; i < json_array_size(members); i++) {
		struct field member;

		if (!read_field(&member, json_array_get(members, i), groups, depth + 1) ||
		    !member.size || member.offset + member.size > field->size)
			return false;
		/* Of a union only the first member is shown. */
		if (member.offset >= end) {
			ARRAY_APPEND(field->members, member);
			end = member.offset + member.size;
		}
	}
	return true;
}

/* A link that is malformed is left out, and then shows as unknown. */
static chain_list read_chains(json_t *sources, group_list groups)
{
	chain_list chains = { 0 };
	const char *name;
	json_t *links;

	json_object_foreach(sources, name, links)
	{
		struct chain chain = { .name = keep_text(name) };

		for (size_t i = 0; i < json_array_size(links); i++) {
			json_t *source = json_array_get(links, i);
			struct chain_link link = { .tag = (uint32_t)number_of(source, "tag") };

			if (read_field(&link.structure, source, groups, 0) &&
			    link.structure.size >= sizeof(struct chain_head))
				ARRAY_APPEND(chain.links, link);
		}
		ARRAY_APPEND(chains, chain);
	}
	return chains;
}

/* Spans take the fields of the tracer's events by position, so those must be as in
 * `kinds`. An older run may have only the first ones, and a newer one any others after them. */
static bool starts_with(const struct event_type *type, const char *kinds, size_t first_fields)
{
	for (size_t i = 0; i < type->fields.count && kinds[i]; i++) {
		const struct field *field = &type->fields.items[i];

		if (field->shape != SHAPE_PLAIN ||
		    (field->kind == KIND_TEXT) != (kinds[i] == 't') ||
		    field->size > sizeof(uint64_t))
			return false;
	}
	return type->fields.count >= first_fields;
}

#define OWN_EVENT(symbol, name, kinds, first_fields) { name, CLASS_##symbol, kinds, first_fields },

static enum event_class class_of(const struct event_type *type, const char *side)
{
	static const struct {
		const char *name;
		enum event_class class;
		const char *kinds;
		size_t first_fields;
	} own[] = { FOR_EACH_OWN_EVENT(OWN_EVENT) };

	if (is(side, "entry"))
		return CLASS_ENTRY;
	if (is(side, "exit") && starts_with(type, "n", 1))
		return CLASS_EXIT;
	for (size_t i = 0; i < COUNT_OF(own); i++)
		if (is(type->name, own[i].name) &&
		    starts_with(type, own[i].kinds, own[i].first_fields))
			return own[i].class;
	return CLASS_UNKNOWN;
}

/* An exit has the id after its entry's. A field of it may be typed by one of the entry's. */
static void find_exit(const struct schema *schema, struct event_type *entry)
{
	const struct event_type *exit = schema->by_id[(entry->id + 1) & UINT16_MAX];

	if (entry->class != CLASS_ENTRY || !exit || exit->class != CLASS_EXIT)
		return;
	entry->exit = exit;
	FOR_EACH (field, exit->fields)
		if (!entry->query && (size_t)field->typed_by < entry->fixed_count)
			entry->query = &entry->fields.items[field->typed_by];
}

static const uint32_t *pointee_sizes_of(const struct event_type *type)
{
	uint32_t *sizes = allocate((type->fields.count - type->fixed_count + 1) * sizeof(*sizes));

	for (size_t i = type->fixed_count; i < type->fields.count; i++) {
		const struct field *field = &type->fields.items[i];

		if (field->shape == SHAPE_PLAIN || !field->size)
			return NULL;
		sizes[i - type->fixed_count] = (uint32_t)field->size;
	}
	return sizes;
}

static bool read_event(struct schema *schema, json_t *source, json_t *part, group_list groups,
		       chain_list chains)
{
	struct event_type *type = allocate(sizeof(*type));
	json_t *fields = json_object_get(source, "fields");
	uint64_t id = (uint64_t)number_of(part, "first_id") + (uint64_t)number_of(source, "id");

	if (id > UINT16_MAX || json_array_size(fields) > MAX_FIELDS)
		return false;
	*type = (struct event_type){
		.id = (unsigned)id,
		.index = schema->events.count,
		.name = text_of(source, "name"),
		.backend = text_of(json_object_get(part, "schema"), "backend"),
		.submits = json_is_true(json_object_get(source, "submits")),
	};
	for (size_t i = 0; i < json_array_size(fields); i++) {
		struct field field;

		if (!read_field(&field, json_array_get(fields, i), groups, 0))
			return false;
		FOR_EACH (chain, chains)
			if (field.size == 1 &&
			    is(chain->name, text_of(json_array_get(fields, i), "chain")))
				field.chain = chain;
		if (type->fixed_count == i && field.shape == SHAPE_PLAIN && field.size) {
			field.offset = type->fixed_size;
			type->fixed_size += field.size;
			type->fixed_count++;
		}
		ARRAY_APPEND(type->fields, field);
	}

	/* A call's events are named <provider>:<function>_<side>. */
	const char *colon = strchr(type->name, ':');
	const char *side = colon ? strrchr(colon, '_') : NULL;

	type->function = side ? copy_text(colon + 1, (size_t)(side - colon - 1)) : "";
	type->class = class_of(type, side ? side + 1 : "");
	type->pointee_sizes = pointee_sizes_of(type);
	schema->by_id[id] = type;
	ARRAY_APPEND(schema->events, type);
	return true;
}

static bool read_parts(struct schema *schema, json_t *parts)
{
	for (size_t i = 0; i < json_array_size(parts); i++) {
		json_t *part = json_array_get(parts, i);
		json_t *events = json_object_get(json_object_get(part, "schema"), "events");
		group_list groups =
			read_groups(json_object_get(json_object_get(part, "schema"), "constants"));
		chain_list chains = read_chains(
			json_object_get(json_object_get(part, "schema"), "chains"), groups);

		for (size_t j = 0; j < json_array_size(events); j++)
			if (!read_event(schema, json_array_get(events, j), part, groups, chains))
				return false;
	}
	FOR_EACH (type, schema->events)
		find_exit(schema, *type);
	return schema->events.count;
}

/* Groups and chains are searched one by one. */
static bool is_within_limits(const json_t *parts)
{
	for (size_t i = 0; i < json_array_size(parts); i++) {
		const json_t *part = json_object_get(json_array_get(parts, i), "schema");

		if (i == MAX_PARTS ||
		    json_object_size(json_object_get(part, "constants")) > MAX_GROUPS ||
		    json_object_size(json_object_get(part, "chains")) > MAX_GROUPS)
			return false;
	}
	return true;
}

static const char *parse(struct schema *schema, struct file_content file)
{
	const char *problem;
	json_t *root = json_parse_in_arena(file.bytes, file.size, &problem);

	*schema = (struct schema){ .by_id = allocate((UINT16_MAX + 1) *
						     sizeof(struct event_type *)) };
	if (!root)
		return problem;
	if (!is_within_limits(root))
		return format_text(
			"it has over %d parts, or one of them over %d groups of constants or chains",
			MAX_PARTS, MAX_GROUPS);
	return read_parts(schema, root)
		       ? NULL
		       : format_text(
				 "an event is malformed, or has over %d fields or %d levels of structures",
				 MAX_FIELDS, MAX_NESTING);
}

/* The ranks of a job have the same few, so those are kept until iprof exits. */
const char *schema_read(struct schema *schema, const char *run_directory)
{
	USE_ARENA(NULL);
	struct known {
		struct file_content file;
		struct schema schema;
	};
	static ARRAY(struct known) parsed;
	struct file_content file;

	if (!file_read(format_text("%s/" RUN_SCHEMA_FILE, run_directory), &file))
		return strerror(errno);
	FOR_EACH (each, parsed)
		if (each->file.size == file.size &&
		    !memcmp(each->file.bytes, file.bytes, file.size)) {
			free(file.bytes);
			*schema = each->schema;
			return NULL;
		}

	const char *problem = parse(schema, file);

	if (problem)
		free(file.bytes);
	else
		ARRAY_APPEND(parsed, (struct known){ file, *schema });
	return problem;
}
