#include "xprof/base/display.h"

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

const char *display_shortened(const char *name, long max_size)
{
	size_t width = display_width(name);
	size_t limit = (size_t)max_size;

	if (max_size < 0 || width <= limit)
		return name;
	if (limit < strlen(ELLIPSIS) + 2)
		return copy_text(name, (size_t)(skip_characters(name, limit) - name));

	size_t kept = limit - strlen(ELLIPSIS);

	return format_text("%.*s" ELLIPSIS "%s",
			   (int)(skip_characters(name, kept - kept / 2) - name), name,
			   skip_characters(name, width - kept / 2));
}

const char *display_name(const char *name, long max_size)
{
	return display_shortened(escape_controls(name, "|"), max_size);
}
