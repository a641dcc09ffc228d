/*
 * PyTorch numbers every range: "aten::mul, seq = 3, op_id = 17", and with shapes
 * ", sizes = [[2]], input_op_ids = [(16,0)]" follows. A tally counts them under what comes before.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* Moves `*at` past the key and its value, if they come next. A value is a number or a list. */
static inline bool skip_range_field(const char **at, const char *end, const char *key, bool is_list)
{
	size_t length = strlen(key);

	if ((size_t)(end - *at) <= length || memcmp(*at, key, length) != 0)
		return false;

	const char *value = *at + length;
	const char *next = value;

	if (!is_list) {
		while (next < end && *next >= '0' && *next <= '9')
			next++;
	} else if (*next == '[') {
		for (int depth = 0; next < end && (depth || next == value); next++)
			depth += (*next == '[') - (*next == ']');
	}
	if (next > value)
		*at = next;
	return next > value;
}

static inline bool is_range_numbering(const char *at, const char *end)
{
	bool has_number = skip_range_field(&at, end, ", seq = ", false) ||
			  skip_range_field(&at, end, ", stashed seq = ", false);

	has_number |= skip_range_field(&at, end, ", op_id = ", false);
	skip_range_field(&at, end, ", sizes = ", true);
	skip_range_field(&at, end, ", input_op_ids = ", true);
	return has_number && at == end;
}

/* `name` needs no NUL. */
static inline size_t range_name_folded_length(const char *name, size_t length)
{
	if (!length || (name[length - 1] != ']' && (unsigned)(name[length - 1] - '0') > 9))
		return length;

	const char *end = name + length;

	for (const char *at = name + 1; (at = memchr(at, ',', (size_t)(end - at))); at++)
		if (is_range_numbering(at, end))
			return (size_t)(at - name);
	return length;
}
