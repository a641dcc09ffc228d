#include "xprof/cli/limit_option.h"

#include <ctype.h>
#include <string.h>

#include "xprof/cli/quantities.h"

/* JSON has nanoseconds. Taken as seconds, a figure from there would let every run pass. */
#define LONGEST_WITHOUT_UNIT_NS (100000 * 1000000000ull)

static const struct metric *metric_named(const char *text, char *name)
{
	const char *known = NULL;

	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	for (const struct metric *metric = metrics; metric < metrics + metric_count; metric++) {
		if (metric->name && !strcasecmp(metric->name, name))
			return metric;
		if (metric->name)
			known = join_text(known, ", ", metric->name);
	}
	fail(EXIT_USAGE, "--limit %s: there is no metric '%s' (available: %s)", text, name, known);
}

static uint64_t parse_amount(const struct limit *limit, const char *value)
{
	const char *option = format_text("limit %s", limit->metric->name);

	if (limit->metric->unit == UNIT_COUNT)
		return quantity_count(option, value);
	if (limit->metric->unit == UNIT_BYTES)
		return quantity_bytes(option, value);

	uint64_t ns = quantity_ns(option, value);

	if (ns >= LONGEST_WITHOUT_UNIT_NS && !isalpha((unsigned char)value[strlen(value) - 1]))
		fail(EXIT_USAGE, "--limit %s: give the time a unit, as in %sns or 2s", limit->text,
		     value);
	return ns;
}

static void parse_value(struct limit *limit, const char *value)
{
	bool is_percentage = strchr(value, '%');

	/* 90% could mean a tenth less than the base, or nine tenths more. */
	if (is_percentage && isdigit((unsigned char)value[0]))
		fail(EXIT_USAGE, "--limit %s: give the change a sign, as in +10%% or -10%%",
		     limit->text);
	limit->is_relative = is_percentage || value[0] == '+';
	if (is_percentage)
		limit->percent = quantity_percent("limit", value);
	else
		limit->amount = parse_amount(limit, value + limit->is_relative);
}

struct limit limit_parse(const char *text)
{
	struct limit limit = { .text = text };
	char *glob = keep_text(text);
	/* The last, since a kernel may be called operator==. */
	char *equals = strrchr(glob, '=');

	if (!equals)
		fail(EXIT_USAGE,
		     "--limit needs METRIC[:GLOB]=VALUE, such as device_time:saxpy=2s, not '%s'",
		     text);
	*equals = '\0';
	limit.metric = metric_named(text, text_trim(strsep(&glob, ":")));
	limit.glob = glob ? text_trim(glob) : NULL;
	if (glob && !limit.metric->column)
		fail(EXIT_USAGE, "--limit %s: %s is of the whole run, and takes no glob", text,
		     limit.metric->name);
	if (glob && !limit.glob[0])
		fail(EXIT_USAGE, "--limit %s: the glob is empty", text);
	parse_value(&limit, text_trim(equals + 1));
	return limit;
}
