/* thapi_print(): gives each value its expression and type, from what the compiler spelt out. */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "utils/annotate/annotation_events.h"
#include "utils/base/value_text.h"
#include "utils/record/correlation.h"
#include "utils/record/names.h"
#include "utils/sinks/subscribers/plugins.h"

#define SPELLING_SIZE 256

static const char *after_literal(const char *quote)
{
	const char *at = quote + 1;

	while (*at && *at != *quote)
		at += at[0] == '\\' && at[1] ? 2 : 1;
	return *at ? at : quote;
}

/* Returns the comma that ends the expression, or the end of the text. */
static const char *end_of_expression(const char *at, bool has_templates)
{
	for (int depth = 0, angles = 0; *at && (*at != ',' || depth || angles); at++) {
		/* After a digit a single quote separates digits. */
		if (*at == '"' || (*at == '\'' && !isdigit((unsigned char)at[-1])))
			at = after_literal(at);
		depth += !!strchr("([{", *at) - !!strchr(")]}", *at);
		if (has_templates && !depth)
			angles += (*at == '<') - (*at == '>' && angles);
	}
	return at;
}

static unsigned count_expressions(const char *at, bool has_templates)
{
	unsigned count = 1;

	for (; *(at = end_of_expression(at, has_templates)); at++)
		count++;
	return count;
}

/* A macro may stand for several, and then each is the whole list with its position. */
static void find_expression(char *to, const char *all, unsigned index, unsigned count)
{
	bool has_templates = count_expressions(all, false) != count;

	if ((has_templates && count_expressions(all, true) != count) ||
	    (count > 1 && strstr(all, "R\"("))) {
		snprintf(to, SPELLING_SIZE, "(%.200s)[%u]", all, index);
		return;
	}
	while (index--)
		all = end_of_expression(all, has_templates) + 1;
	all += strspn(all, " ");
	snprintf(to, SPELLING_SIZE, "%.*s", (int)(end_of_expression(all, has_templates) - all),
		 all);
}

/* From "... [with T = int]" or "... [T = int]". */
static void find_type(char *to, const char *spelling)
{
	const char *type = strstr(spelling, "T = ");

	if (type)
		snprintf(to, SPELLING_SIZE, "%.*s", (int)strlen(type + 4) - 1, type + 4);
	else
		snprintf(to, SPELLING_SIZE, "%s", spelling);
}

/* From "... = Colour::red]". A value that has no name ends in a number. */
static bool find_enumerator(char *to, const char *spelling)
{
	const char *end = strrchr(spelling, ']');
	const char *start = end;

	while (start && start > spelling && !strchr(" :)'-", start[-1]))
		start--;
	if (start == end || isdigit((unsigned char)*start))
		return false;
	snprintf(to, VALUE_TEXT_SIZE, "%.*s", (int)(end - start), start);
	return true;
}

static void notify(const struct thapi_value *value, const char *file, unsigned line)
{
	const struct thapi_value arguments[] = {
		*value,
		{ "file", "const char *", THAPI_TEXT, { .text = file } },
		{ "line", "unsigned", THAPI_UNSIGNED, { .natural = line } },
	};

	channel_notify(annotation_channel,
		       &(struct notice){ .event = { .type = THAPI_EVENT_VALUE,
						    .name = value->name,
						    .correlation = correlation_new(),
						    .parent = correlation_parent(),
						    .argument_count = COUNT_OF(arguments) },
					 .values = arguments });
}

static void record(struct thapi_value value, const char *expression, const char *file,
		   unsigned line)
{
	char type[SPELLING_SIZE];
	char text[VALUE_TEXT_SIZE];
	bool is_enumerator = value.name && find_enumerator(text, value.name);

	find_type(type, value.type);
	value.type = type;
	value.name = expression;
	if (is_enumerator)
		value.kind = THAPI_TEXT;
	else
		value_text(text, sizeof(text), &value);
	if (value.kind == THAPI_TEXT)
		value.as.text = text;
	if (session_keeps_events)
		event_print(&value, text, file, line);
	if (channel_has_callback(annotation_channel, THAPI_EVENT_VALUE))
		notify(&value, file, line);
}

void thapi_tracer_print(const char *file, unsigned line, const char *expressions,
			const struct thapi_value *values, unsigned count)
{
	static bool has_remarked;
	char expression[SPELLING_SIZE];

	if (!annotations_start() || !toggle_is_on())
		return;

	int saved_errno = errno;

	if (!session_reports && !__atomic_load_n(&has_remarked, __ATOMIC_RELAXED)) {
		__atomic_store_n(&has_remarked, true, __ATOMIC_RELAXED);
		name_remark("%s",
			    "the values of thapi_print() are kept only in a trace; see -t and -l");
	}
	for (unsigned i = 0; session_reports && i < count; i++) {
		find_expression(expression, expressions, i, count);
		record(values[i], expression, file, line);
	}
	errno = saved_errno;
}
