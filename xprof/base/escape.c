#include "xprof/base/escape.h"

#include <stdio.h>
#include <string.h>

#include "xprof/base/memory.h"

/* The length of the UTF-8 character here, or 0. */
static size_t decode(const unsigned char *at, unsigned *character)
{
	static const unsigned smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	size_t length = at[0] >= 0xf0 ? 4 : at[0] >= 0xe0 ? 3 : 2;
	unsigned code = at[0] & (0xffu >> (length + 1));

	*character = at[0];
	if (at[0] < 0x80)
		return 1;
	if (at[0] < 0xc0 || at[0] >= 0xf8)
		return 0;
	for (size_t i = 1; i < length; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (at[i] & 0x3f);
	}
	*character = code;
	return code < smallest[length] || code > 0x10ffff || (code >> 11) == 0x1b ? 0 : length;
}

/* Also what ends a line, or changes the order in which the text around it is shown. */
static bool is_control(unsigned character)
{
	if (character < 0xa0)
		return character < 0x20 || character >= 0x7f;
	return character == 0x061c ||			     /* the Arabic letter mark */
	       character == 0x200e || character == 0x200f || /* the marks of direction */
	       (character >= 0x2028 &&
		character <= 0x202e) ||			     /* separators, embeddings, overrides */
	       (character >= 0x2066 && character <= 0x206f); /* isolates, and mirroring */
}

/* How many bytes may be copied from here as they are. NULL `others` lets controls pass. */
static size_t safe_length(const unsigned char *at, const char *others)
{
	unsigned character;
	size_t length = decode(at, &character);

	return others && (is_control(character) || strchr(others, at[0])) ? 0 : length;
}

char *escape_into(char *to, const char *text, const char *others)
{
	for (const unsigned char *at = (const unsigned char *)text; *at;) {
		size_t length = safe_length(at, others);

		to = length ? mempcpy(to, at, length) : to + sprintf(to, "\\x%02x", *at);
		at += length ? length : 1;
	}
	return to;
}

const char *escape_controls(const char *text, const char *others)
{
	const unsigned char *at = (const unsigned char *)text;

	while (*at && safe_length(at, others))
		at += safe_length(at, others);
	if (!*at)
		return text;

	char *escaped = allocate(strlen(text) * 4 + 1);

	escape_into(escaped, text, others);
	return escaped;
}

const char *escape_invalid(const char *text)
{
	return escape_controls(text, NULL);
}
