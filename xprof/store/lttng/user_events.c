#include "xprof/store/lttng/user_events.h"

#include <dirent.h>
#include <stdlib.h>

#include "xprof/base/escape.h"
#include "xprof/base/index.h"

static const char *shown(const char *name)
{
	return escape_controls(keep_text(name), "");
}

static struct field field_like(const bt_field_class *class)
{
	bt_field_class_type type = bt_field_class_get_type(class);
	struct field field = { .size = sizeof(uint64_t), .typed_by = -1 };

	if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_ARRAY)) {
		field.shape = SHAPE_ARRAY;
		class = bt_field_class_array_borrow_element_field_class_const(class);
		type = bt_field_class_get_type(class);
	}
	if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_REAL))
		field.kind = KIND_FLOAT;
	else if (!bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_INTEGER))
		return (struct field){ .kind = KIND_TEXT, .typed_by = -1 };
	else if (bt_field_class_integer_get_preferred_display_base(class) ==
		 BT_FIELD_CLASS_INTEGER_PREFERRED_DISPLAY_BASE_HEXADECIMAL)
		field.kind = KIND_ADDRESS;
	else if (bt_field_class_type_is(type, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER))
		field.kind = KIND_SIGNED;
	return field;
}

const struct event_type *user_event_type(const bt_event_class *class)
{
	const bt_field_class *payload = bt_event_class_borrow_payload_field_class_const(class);
	uint64_t count = payload ? bt_field_class_structure_get_member_count(payload) : 0;
	struct event_type *type = allocate(sizeof(*type));

	*type = (struct event_type){ .name = shown(bt_event_class_get_name(class)),
				     .class = CLASS_TRACEPOINT,
				     .backend = "",
				     .function = "" };
	for (uint64_t i = 0; i < count && type->fields.count < MAX_FIELDS; i++) {
		const bt_field_class_structure_member *member =
			bt_field_class_structure_borrow_member_by_index_const(payload, i);
		struct field field = field_like(
			bt_field_class_structure_member_borrow_field_class_const(member));

		field.name = shown(bt_field_class_structure_member_get_name(member));
		field.offset = i;
		/* LTTng's own field before a sequence. */
		if (field.name[0] != '_' || !strstr(field.name, "_length"))
			ARRAY_APPEND(type->fields, field);
	}
	return type;
}

static void add_element(struct buffer *payload, const bt_field *member)
{
	if (!is_a(member, BT_FIELD_CLASS_TYPE_REAL)) {
		add_number(payload, number_in(member), sizeof(uint64_t));
		return;
	}

	double real = is_a(member, BT_FIELD_CLASS_TYPE_SINGLE_PRECISION_REAL)
			      ? bt_field_real_single_precision_get_value(member)
			      : bt_field_real_double_precision_get_value(member);

	buffer_add(payload, &real, sizeof(real));
}

void user_event_add_field(struct buffer *payload, const struct field *field, const bt_field *member)
{
	if (field->kind == KIND_TEXT) {
		add_text(payload, member);
	} else if (field->shape == SHAPE_PLAIN) {
		add_element(payload, member);
	} else {
		uint32_t count = (uint32_t)bt_field_array_get_length(member);

		add_number(payload, CAPTURE_WHOLE | (uint64_t)count << 8, POINTER_HEAD_SIZE);
		for (uint32_t i = 0; i < count; i++)
			add_element(payload,
				    bt_field_array_borrow_element_field_by_index_const(member, i));
	}
}

/* In such a run every process has a counter file, whose name starts with its id. */
struct index user_event_processes(const struct run *run)
{
	struct index processes = { 0 };
	DIR *files = opendir(format_text("%s/" RUN_COUNTERS_DIRECTORY, run->directory));

	if (!files)
		return processes;
	for (const struct dirent *entry; (entry = readdir(files));)
		index_get_by_word(&processes, strtoull(entry->d_name, NULL, 10));
	closedir(files);
	return processes;
}
