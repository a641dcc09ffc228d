#include "xprof/model/spans/arguments.h"

#include <stdlib.h>
#include <time.h>

#define NS_PER_SECOND 1000000000

static const struct constant *constant_find(const struct constant_group *group, int64_t value)
{
	if (group)
		FOR_EACH (constant, group->values)
			if (constant->value == value)
				return constant;
	return NULL;
}

void print_time_of_day(struct buffer *out, const struct run_clock *clock, uint64_t ticks)
{
	static time_t known_second = -1;
	static char known_text[16];
	uint64_t ns = run_clock_time_of_day_ns(clock, ticks);
	time_t second = (time_t)(ns / NS_PER_SECOND);
	struct tm parts;

	if (second != known_second && localtime_r(&second, &parts))
		strftime(known_text, sizeof(known_text), "%H:%M:%S.", &parts);
	known_second = second;
	buffer_add_text(out, known_text);
	buffer_add_decimal(out, ns % NS_PER_SECOND, 9);
}

static void print_flags(struct buffer *out, const struct constant_group *group, uint64_t bits)
{
	const struct constant *exact = bits ? constant_find(group, (int64_t)bits) : NULL;
	const char *separator = "";

	buffer_add_text(out, "[");
	FOR_EACH (constant, group->values) {
		uint64_t flag = (uint64_t)constant->value;

		if (exact ? constant == exact : flag && (bits & flag) == flag) {
			buffer_add_text(out, separator);
			buffer_add_text(out, constant->name);
			separator = ", ";
			bits &= ~flag;
		}
	}
	if (bits) {
		buffer_add_text(out, separator);
		buffer_add_hex(out, bits);
	}
	buffer_add_text(out, "]");
}

static void print_signed(struct buffer *out, int64_t value)
{
	if (value < 0)
		buffer_add_text(out, "-");
	buffer_add_decimal(out, value < 0 ? -(uint64_t)value : (uint64_t)value, 1);
}

static void print_integer(struct buffer *out, const struct field *field, const char *data)
{
	uint64_t bits = number_at(data, field->size);
	int64_t with_sign = signed_at(data, field->size);
	const struct constant *constant;

	if (field->constants && field->constants->flags) {
		print_flags(out, field->constants, bits);
	} else if ((constant = constant_find(field->constants, with_sign))) {
		buffer_add_text(out, constant->name);
	} else if (field->kind == KIND_SIGNED) {
		print_signed(out, with_sign);
	} else {
		buffer_add_decimal(out, bits, 1);
	}
}

static void print_bytes(struct buffer *out, const char *data, size_t size)
{
	char *at = buffer_room(out, 2 * size + 2);

	*at++ = '<';
	for (size_t i = 0; i < size; i++) {
		*at++ = "0123456789abcdef"[(unsigned char)data[i] >> 4];
		*at++ = "0123456789abcdef"[data[i] & 15];
	}
	*at = '>';
	out->size += 2 * size + 2;
}

static void print_text(struct buffer *out, const char *text)
{
	buffer_add_text(out, "\"");
	buffer_add_escaped(out, text, "\"");
	buffer_add_text(out, "\"");
}

/* Returns whether it ended before `size`. */
static bool print_characters(struct buffer *out, const char *data, size_t size)
{
	char *text = strndup(data, size);

	print_text(out, text ? text : "");
	free(text);
	return memchr(data, '\0', size);
}

static void print_float(struct buffer *out, const char *data, size_t size)
{
	union {
		uint64_t bits;
		float single;
		double wide;
	} number = { number_at(data, size) };

	out->size += (size_t)snprintf(buffer_room(out, 32), 32, "%g",
				      size == sizeof(float) ? number.single : number.wide);
}

/* NOLINTNEXTLINE(misc-no-recursion): structures nest, to the schema's limit */
static void print_element(struct buffer *out, const struct run_clock *clock,
			  const struct field *field, const char *data)
{
	switch (field->kind) {
	case KIND_ADDRESS:
		buffer_add_hex(out, number_at(data, field->size));
		break;
	case KIND_FLOAT:
		print_float(out, data, field->size);
		break;
	case KIND_TIME:
		print_time_of_day(out, clock, number_at(data, field->size));
		break;
	case KIND_TEXT:
		print_text(out, data);
		break;
	case KIND_BYTES:
		if (field->is_characters)
			print_characters(out, data, field->size);
		else
			print_bytes(out, data, field->size);
		break;
	case KIND_STRUCTURE:
		FOR_EACH (member, field->members) {
			buffer_add_text(out, member == field->members.items ? "{" : ", ");
			buffer_add_text(out, member->name);
			buffer_add_text(out, ": ");
			print_element(out, clock, member, data + member->offset);
		}
		buffer_add_text(out, "}");
		break;
	default:
		print_integer(out, field, data);
	}
}

/* In a property list only the keys are constants. */
static void print_list(struct buffer *out, const struct run_clock *clock, const struct field *field,
		       struct value value)
{
	struct field property_value = { .kind = KIND_ADDRESS, .size = field->size };

	buffer_add_text(out, "[");
	for (uint32_t i = 0; i < value.count; i++) {
		bool is_property_value = field->shape == SHAPE_PROPERTIES && i % 2 && field->size;

		if (i)
			buffer_add_text(out, is_property_value ? ": " : ", ");
		print_element(out, clock, is_property_value ? &property_value : field, value.data);
		value.data += field->size ? field->size : strlen(value.data) + 1;
	}
	buffer_add_text(out, "]");
}

/* Returns whether the end was seen, though the rest of the buffer may have been cut. */
static bool print_answer(struct buffer *out, const struct run_clock *clock, struct value value,
			 const struct query *asked)
{
	const struct constant *query =
		asked->field ? constant_find(asked->field->constants, (int64_t)asked->value) : NULL;
	struct field answer =
		query && query->answer ? *query->answer : (struct field){ .kind = KIND_UNSIGNED };

	if (answer.kind == KIND_TEXT)
		return print_characters(out, value.data, value.count);
	if (answer.size && value.count != answer.size) {
		print_list(out, clock, &answer,
			   (struct value){ value.data, value.count / (uint32_t)answer.size,
					   value.capture });
	} else if (value.count == sizeof(uint32_t) || value.count == sizeof(uint64_t)) {
		answer.size = value.count;
		print_element(out, clock, &answer, value.data);
	} else {
		print_bytes(out, value.data, value.count);
	}
	return false;
}

static void print_chain(struct buffer *out, const struct run_clock *clock,
			const struct chain *chain, struct value value)
{
	buffer_add_text(out, "[");
	for (size_t at = 0; value.count - at >= sizeof(struct chain_head);) {
		uint32_t tag = (uint32_t)number_at(value.data + at, sizeof(tag));
		const struct field *structure = NULL;

		FOR_EACH (link, chain->links)
			if (link->tag == tag && link->structure.size <= value.count - at)
				structure = &link->structure;
		buffer_add_text(out, at ? ", " : "");
		if (structure) {
			print_element(out, clock, structure, value.data + at);
		} else {
			buffer_add_text(out, "unknown ");
			buffer_add_hex(out, tag);
		}
		at += structure ? structure->size : sizeof(struct chain_head);
	}
	buffer_add_text(out, "]");
}

void argument_print(struct buffer *out, const struct run_clock *clock,
		    const struct argument *argument)
{
	const struct field *field = argument->field;
	struct value value = argument->value;
	bool is_cut = value.capture == CAPTURE_CUT;

	if (value.capture == CAPTURE_UNREADABLE)
		buffer_add_text(out, "(unreadable)");
	else if (field->chain)
		print_chain(out, clock, field->chain, value);
	else if (field->shape == SHAPE_BLOB && field->size == 1 && field->typed_by >= 0)
		is_cut &= !print_answer(out, clock, value, &argument->query);
	else if (field->shape == SHAPE_BLOB && field->size == 1)
		print_bytes(out, value.data, value.count);
	else if (field->shape <= SHAPE_VALUE && value.count == 1)
		print_element(out, clock, field, value.data);
	else
		print_list(out, clock, field, value);
	if (is_cut)
		buffer_add_text(out, "...(cut)");
}

/* The field that the schema calls a status, or else a result that is a number. */
static struct argument find_status(struct arguments arguments)
{
	struct argument found = { 0 };

	for (struct argument each; arguments_next(&arguments, &each);) {
		const struct field *field = each.field;

		if (field->shape != SHAPE_PLAIN ||
		    (field->kind != KIND_SIGNED && field->kind != KIND_UNSIGNED))
			continue;
		if (field->constants && !strcmp(field->constants->name, "status"))
			return each;
		if (!strcmp(field->name, "result"))
			found = each;
	}
	return found;
}

void arguments_print_status(struct buffer *out, struct arguments arguments)
{
	struct argument found = find_status(arguments);
	const struct field *field = found.field;

	if (!field) {
		buffer_add_text(out, NULL_STATUS_NAME);
		return;
	}

	int64_t status = field->kind == KIND_SIGNED
				 ? signed_at(found.value.data, field->size)
				 : (int64_t)number_at(found.value.data, field->size);
	const struct constant *constant = constant_find(field->constants, status);

	if (constant)
		buffer_add_text(out, constant->name);
	else
		print_signed(out, status);
}
