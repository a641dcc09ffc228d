#include "xprof/cli/quantities.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "utils/base/compiler.h"
#include "xprof/base/memory.h"

#define LARGEST 1e18

char *text_trim(char *text)
{
	size_t length = strlen(text);

	while (length && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
	return text + strspn(text, " \t");
}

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
	} units[] = { { "", 1e9 },	{ "s", 1e9 },  { "sec", 1e9 },	  { "ms", 1e6 },
		      { "us", 1e3 },	{ "m", 60e9 }, { "min", 60e9 },	  { "h", 3600e9 },
		      { "d", 86400e9 }, { "ns", 1 },   { "\u00b5s", 1e3 } };
	double number;
	const char *unit = split(text, &number);

	for (size_t i = 0; unit && i < COUNT_OF(units); i++)
		if (!strcasecmp(unit, units[i].name))
			return rounded(option, text, number * units[i].ns);
	fail(EXIT_USAGE, "--%s needs a time such as 10, 1.5s, 200ms, 5m or 1h, not '%s'", option,
	     text);
}

uint64_t quantity_count(const char *option, const char *text)
{
	static const char *const units[] = { "", "k", "m", "g" };
	double number;
	const char *unit = split(text, &number);

	/* Some write a thousand as 1.000. */
	for (size_t i = 0; unit && i < COUNT_OF(units); i++, number *= 1000)
		if (!strcasecmp(unit, units[i]) && (i || !strchr(text, '.')))
			return rounded(option, text, number);
	fail(EXIT_USAGE, "--%s needs a count such as 5000, 20k or 1.5M, not '%s'", option, text);
}

double quantity_percent(const char *option, const char *text)
{
	bool is_negative = text[0] == '-';
	double number;
	const char *unit = split(text + (is_negative || text[0] == '+'), &number);

	if (!unit || strcmp(unit, "%") != 0 || number > (is_negative ? 100 : LARGEST))
		fail(EXIT_USAGE, "--%s needs a change such as +10%% or -2.5%%, not '%s'", option,
		     text);
	return is_negative ? -number : number;
}
