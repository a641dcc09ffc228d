#include "xprof/store/trace/values.h"

#include <time.h>

#define NS_PER_SECOND 1000000000

const struct constant *constant_find(const struct constant_group *group, int64_t value)
{
	if (group)
		FOR_EACH (constant, group->values)
			if (constant->value == value)
				return constant;
	return NULL;
}

static const struct constant *query_of(const struct trace *trace, const struct event *entry)
{
	const struct event_type *exit = trace->schema.by_id[(entry->type->id + 1) & UINT16_MAX];

	for (size_t i = 0; exit && i < exit->fields.count; i++) {
		size_t name = (size_t)exit->fields.items[i].typed_by;

		if (name < entry->type->fixed_count)
			return constant_find(entry->type->fields.items[name].constants,
					     (int64_t)event_number(entry, name));
	}
	return NULL;
}

const struct constant *values_follow_call(const struct trace *trace, struct open_calls *open,
					  const struct event *event)
{
	if (event->type->role == ROLE_ENTRY)
		calls_enter(open, event)->query = query_of(trace, event);

	const struct open_call *call =
		event->type->role == ROLE_EXIT ? calls_leave(open, event) : NULL;

	return call ? call->query : NULL;
}

void value_print_time(struct buffer *out, const struct trace *trace, uint64_t ticks)
{
	static time_t known_second = -1;
	static char known_text[16];
	uint64_t ns = trace->run->description.clock.wall_ns + trace_ns(trace, ticks);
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

static void print_integer(struct buffer *out, const struct field *field, const char *data)
{
	uint64_t bits = number_at(data, field->size);
	int64_t with_sign = signed_at(data, field->size);
	const struct constant *constant;

	if (field->constants && field->constants->flags) {
		print_flags(out, field->constants, bits);
	} else if ((constant = constant_find(field->constants, with_sign))) {
		buffer_add_text(out, constant->name);
	} else if (field->kind == KIND_SIGNED && with_sign < 0) {
		buffer_add_text(out, "-");
		buffer_add_decimal(out, -(uint64_t)with_sign, 1);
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
	static struct buffer text;

	text.size = 0;
	buffer_add(&text, data, size);
	buffer_add(&text, "", 1);
	print_text(out, text.bytes);
	return strlen(text.bytes) < size;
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
static void print_element(struct buffer *out, const struct trace *trace, const struct field *field,
			  const char *data)
{
	switch (field->kind) {
	case KIND_ADDRESS:
		buffer_add_hex(out, number_at(data, field->size));
		break;
	case KIND_FLOAT:
		print_float(out, data, field->size);
		break;
	case KIND_TIME:
		value_print_time(out, trace, number_at(data, field->size));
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
			print_element(out, trace, member, data + member->offset);
		}
		buffer_add_text(out, "}");
		break;
	default:
		print_integer(out, field, data);
	}
}

/* In a property list only the keys are constants. */
static void print_list(struct buffer *out, const struct trace *trace, const struct field *field,
		       struct value value)
{
	struct field property_value = { .kind = KIND_ADDRESS, .size = field->size };

	buffer_add_text(out, "[");
	for (uint32_t i = 0; i < value.count; i++) {
		bool is_property_value = field->shape == SHAPE_PROPERTIES && i % 2 && field->size;

		if (i)
			buffer_add_text(out, is_property_value ? ": " : ", ");
		print_element(out, trace, is_property_value ? &property_value : field, value.data);
		value.data += field->size ? field->size : strlen(value.data) + 1;
	}
	buffer_add_text(out, "]");
}

/* Returns whether the end was seen, though the rest of the buffer may have been cut. */
static bool print_answer(struct buffer *out, const struct trace *trace, struct value value,
			 const struct constant *query)
{
	struct field answer =
		query && query->answer ? *query->answer : (struct field){ .kind = KIND_UNSIGNED };

	if (answer.kind == KIND_TEXT)
		return print_characters(out, value.data, value.count);
	if (answer.size && value.count != answer.size) {
		print_list(out, trace, &answer,
			   (struct value){ value.data, value.count / (uint32_t)answer.size,
					   value.capture });
	} else if (value.count == sizeof(uint32_t) || value.count == sizeof(uint64_t)) {
		answer.size = value.count;
		print_element(out, trace, &answer, value.data);
	} else {
		print_bytes(out, value.data, value.count);
	}
	return false;
}

static void print_chain(struct buffer *out, const struct trace *trace, const struct chain *chain,
			struct value value)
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
			print_element(out, trace, structure, value.data + at);
		} else {
			buffer_add_text(out, "unknown ");
			buffer_add_hex(out, tag);
		}
		at += structure ? structure->size : sizeof(struct chain_head);
	}
	buffer_add_text(out, "]");
}

void value_print(struct buffer *out, const struct trace *trace, const struct field *field,
		 struct value value, const struct constant *query)
{
	if (value.capture == CAPTURE_UNREADABLE)
		buffer_add_text(out, "(unreadable)");
	else if (field->chain)
		print_chain(out, trace, field->chain, value);
	else if (field->shape == SHAPE_BLOB && field->size == 1 && field->typed_by >= 0)
		value.capture =
			print_answer(out, trace, value, query) ? CAPTURE_WHOLE : value.capture;
	else if (field->shape == SHAPE_BLOB && field->size == 1)
		print_bytes(out, value.data, value.count);
	else if (field->shape <= SHAPE_VALUE && value.count == 1)
		print_element(out, trace, field, value.data);
	else
		print_list(out, trace, field, value);
	if (value.capture == CAPTURE_CUT)
		buffer_add_text(out, "...(cut)");
}
