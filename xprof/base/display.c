#include "xprof/base/display.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "xprof/base/escape.h"
#include "xprof/base/memory.h"

#define ELLIPSIS "[...]"

struct unit {
	const char *name;
	double in_next; /* 0 for the last */
};

static const char *scaled(double value, const struct unit *unit)
{
	/* What would be rounded up to the next unit is shown in that unit. */
	while (unit->in_next && value >= unit->in_next - 0.005)
		value /= unit++->in_next;
	return format_text("%.2f%s", value, unit->name);
}

const char *display_time(double ns)
{
	static const struct unit units[] = { { "ns", 1000 }, { "us", 1000 }, { "ms", 1000 },
					     { "s", 60 },    { "min", 60 },  { "h", 0 } };

	return scaled(ns, units);
}

const char *display_bytes(double bytes)
{
	static const struct unit units[] = { { "B", 1000 },  { "kB", 1000 }, { "MB", 1000 },
					     { "GB", 1000 }, { "TB", 1000 }, { "PB", 0 } };

	return scaled(bytes, units);
}

const char *display_share(double part, double whole)
{
	return format_text("%.2f%%", whole > 0 ? 100 * part / whole : 0);
}

const char *display_count(uint64_t count, const char *one, const char *several)
{
	return format_text("%" PRIu64 " %s", count, count == 1 ? one : several);
}

static bool continues_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

size_t display_width(const char *text)
{
	size_t width = 0;

	for (; *text; text++)
		width += !continues_character(*text);
	return width;
}

static const char *skip_characters(const char *text, size_t count)
{
	for (; count; count--)
		while (continues_character(*++text))
			;
	return text;
}

/* "DOMAIN:TYPE", where the type is C++'s. No function's name has a single colon. */
static bool is_range_of_a_type(const char *name)
{
	const char *colon = name + strcspn(name, ": (<[");

	return colon > name && colon[0] == ':' && colon[1] != ':' && strstr(colon, "::") &&
	       strpbrk(colon, "<(");
}

static bool is_in_word(char character)
{
	return isalnum((unsigned char)character) || character == '_';
}

static const char *without_parameters_and_namespaces(const char *name)
{
	char *brief = allocate(strlen(name) + 1);
	char *end = brief;
	unsigned depth = 0;

	for (const char *at = name; *at; at++) {
		depth -= depth && *at == ')';
		if (!depth && at[0] == ':' && at[1] == ':' && end > brief && is_in_word(end[-1]) &&
		    is_in_word(at[2])) {
			while (end > brief && is_in_word(end[-1]))
				end--;
			at++;
		} else if (!depth) {
			*end++ = *at;
		}
		depth += *at == '(';
	}
	*end = '\0';
	return depth ? name : brief;
}

const char *display_shortened(const char *name, long max_size)
{
	size_t limit = (size_t)max_size;

	if (max_size < 0 || display_width(name) <= limit)
		return name;

	/* Both ends of such a name are alike in all of a library's kernels. */
	bool is_type = is_range_of_a_type(name);

	name = is_type ? without_parameters_and_namespaces(name) : name;

	size_t width = display_width(name);

	if (width <= limit)
		return name;
	if (limit < strlen(ELLIPSIS) + 2)
		return copy_text(name, (size_t)(skip_characters(name, limit) - name));

	size_t kept = limit - strlen(ELLIPSIS);
	size_t tail = kept / (is_type ? 4 : 2);

	return format_text("%.*s" ELLIPSIS "%s", (int)(skip_characters(name, kept - tail) - name),
			   name, skip_characters(name, width - tail));
}

const char *display_name(const char *name, long max_size)
{
	return display_shortened(escape_controls(name, "|"), max_size);
}
