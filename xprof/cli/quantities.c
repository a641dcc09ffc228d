#include "xprof/cli/quantities.h"

#include <stdlib.h>
#include <string.h>

#include "utils/base/compiler.h"
#include "xprof/base/memory.h"

#define LARGEST 1e18

/* Returns the unit, or NULL if no plain decimal number comes before it. */
static const char *split(const char *text, double *number)
{
	text += strspn(text, " ");

	size_t length = strspn(text, "0123456789.");
	char *digits = copy_text(text, length);
	char *end;

	*number = strtod(digits, &end);
	return length && !*end ? text + length + strspn(text + length, " ") : NULL;
}

static uint64_t rounded(const char *option, const char *text, double value)
{
	if (value > LARGEST)
		fail(EXIT_USAGE, "--%s: '%s' is too large", option, text);
	return (uint64_t)(value + 0.5);
}

uint64_t quantity_bytes(const char *option, const char *text)
{
	static const char *const prefixes[] = { "k", "m", "g", "t" };
	double binary;
	const char *unit = split(text, &binary);
	double decimal = binary;

	if (unit && (!unit[0] || !strcasecmp(unit, "b")))
		return rounded(option, text, binary);
	for (size_t i = 0; unit && i < COUNT_OF(prefixes); i++) {
		binary *= 1024;
		decimal *= 1000;
		if (strncasecmp(unit, prefixes[i], 1) != 0)
			continue;
		if (!unit[1] || !strcasecmp(unit + 1, "i") || !strcasecmp(unit + 1, "ib"))
			return rounded(option, text, binary);
		if (!strcasecmp(unit + 1, "b"))
			return rounded(option, text, decimal);
	}
	fail(EXIT_USAGE, "--%s needs a size such as 4096, 64K, 1.5MB or 2GiB, not '%s'", option,
	     text);
}

uint64_t quantity_ns(const char *option, const char *text)
{
	static const struct {
		const char *name;
		double ns;
	} units[] = { { "", 1e9 },     { "s", 1e9 },	{ "sec", 1e9 },
		      { "ms", 1e6 },   { "us", 1e3 },	{ "m", 60e9 },
		      { "min", 60e9 }, { "h", 3600e9 }, { "d", 86400e9 } };
	double number;
	const char *unit = split(text, &number);

	for (size_t i = 0; unit && i < COUNT_OF(units); i++)
		if (!strcasecmp(unit, units[i].name))
			return rounded(option, text, number * units[i].ns);
	fail(EXIT_USAGE, "--%s needs a time such as 10, 1.5s, 200ms, 5m or 1h, not '%s'", option,
	     text);
}
