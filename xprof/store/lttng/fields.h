/* libbabeltrace2's fields, of whatever type, as the numbers and texts of a payload. */
#pragma once

#include <babeltrace2/babeltrace.h>

#include "xprof/base/buffer.h"

static inline bool is_a(const bt_field *field, bt_field_class_type type)
{
	return field && bt_field_class_type_is(bt_field_get_class_type(field), type);
}

/* 0 for anything that is not a number. */
static inline uint64_t number_in(const bt_field *field)
{
	if (is_a(field, BT_FIELD_CLASS_TYPE_UNSIGNED_INTEGER))
		return bt_field_integer_unsigned_get_value(field);
	return is_a(field, BT_FIELD_CLASS_TYPE_SIGNED_INTEGER)
		       ? (uint64_t)bt_field_integer_signed_get_value(field)
		       : 0;
}

static inline const bt_field *member_at(const bt_field *structure, uint64_t index)
{
	if (!structure || index >= bt_field_class_structure_get_member_count(
					   bt_field_borrow_class_const(structure)))
		return NULL;
	return bt_field_structure_borrow_member_field_by_index_const(structure, index);
}

static inline void add_number(struct buffer *out, uint64_t value, size_t size)
{
	buffer_add(out, &value, size < sizeof(value) ? size : sizeof(value));
}

static inline void add_text(struct buffer *out, const bt_field *member)
{
	const char *text =
		is_a(member, BT_FIELD_CLASS_TYPE_STRING) ? bt_field_string_get_value(member) : "";

	buffer_add(out, text, strlen(text) + 1);
}
