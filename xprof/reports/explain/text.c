/* An explanation on one screen. The JSON has what is left out here. */
#include "xprof/reports/explain/text.h"

#include <string.h>
#include <sys/param.h>

#include "xprof/base/display.h"
#include "xprof/base/escape.h"

#define WIDTH 100
#define LONGEST_NAME 60
#define DEVICES_SHOWN 4
#define GAPS_SHOWN 3
#define PARTS_SHOWN 6
#define HIDDEN_SHOWN 3
#define FINDINGS_SHOWN 4
/* Less of the run is not worth a line. */
#define LEAST_SHARE 0.005

long longest_name(const struct screen *screen)
{
	long most = screen->request->view->max_name_size;

	return most < 0 ? most : MIN(most, LONGEST_NAME);
}

const char *short_name(const struct screen *screen, const char *name)
{
	return display_name(name, longest_name(screen));
}

static const char *short_place(const struct screen *screen, struct place place)
{
	place.line = place.line ? short_name(screen, place.line) : NULL;
	place.range = place.range ? short_name(screen, place.range) : NULL;
	return place_text(place);
}

bool is_worth_a_line(uint64_t time, uint64_t whole)
{
	return time && (double)time >= LEAST_SHARE * (double)whole;
}

/* Breaks lines between words. The first line starts with `lead`, and the others with as many
 * spaces. */
static void print_after(const struct screen *screen, const char *lead, const char *text)
{
	int indent = (int)strlen(lead);
	size_t column = 0;

	for (char *rest = keep_text(escape_controls(text, "")), *word;
	     (word = strsep(&rest, " "));) {
		if (column && column + 1 + display_width(word) > WIDTH) {
			fputc('\n', screen->stream);
			column = 0;
		}
		fprintf(screen->stream, "%*s%s", column ? 1 : indent, lead, word);
		column += (column ? 1 : (size_t)indent) + display_width(word);
		lead = "";
	}
	fputc('\n', screen->stream);
}

static void print_wrapped(const struct screen *screen, int indent, const char *text)
{
	print_after(screen, format_text("%*s", indent, ""), text);
}

static const char *share_columns(uint64_t time, uint64_t whole)
{
	return format_text("%10s %8s  ", display_time((double)time),
			   display_share((double)time, (double)whole));
}

void print_share(const struct screen *screen, uint64_t time, uint64_t whole, const char *text)
{
	fprintf(screen->stream, "%s%s\n", share_columns(time, whole), text);
}

void print_long_share(const struct screen *screen, uint64_t time, uint64_t whole, const char *text)
{
	print_after(screen, share_columns(time, whole), text);
}

/* Of those that are not yet taken; IDLE_CAUSES if none has time. */
static enum idle_cause take_greatest_cause(struct device_use *use, uint64_t *time)
{
	enum idle_cause most = IDLE_HOST;

	for (enum idle_cause cause = IDLE_HOST; cause < IDLE_CAUSES; cause++)
		if (use->idle[cause] > use->idle[most])
			most = cause;
	*time = use->idle[most];
	use->idle[most] = 0;
	return *time ? most : IDLE_CAUSES;
}

static void print_each_device(const struct screen *screen)
{
	const struct explanation *explanation = screen->explanation;
	size_t count = explanation->devices.count;

	for (size_t i = 0; i < count && count <= DEVICES_SHOWN; i++) {
		struct device_use use = explanation->devices.items[i];
		double whole = (double)(use.busy + device_idle_time(&use));
		uint64_t time;
		enum idle_cause cause = take_greatest_cause(&use, &time);

		fprintf(screen->stream, "  %s of %s %u: %s busy", short_name(screen, use.name),
			screen->request->job->is_single ? "process" : "rank",
			screen->request->job->is_single ? use.pid : use.rank,
			display_share((double)use.busy, whole));
		if (cause < IDLE_UNKNOWN)
			fprintf(screen->stream, ", %s %s", display_share((double)time, whole),
				idle_cause_titles[cause]);
		fputc('\n', screen->stream);
	}
}

static void print_devices(const struct screen *screen)
{
	const struct explanation *explanation = screen->explanation;
	struct device_use total = explanation->total;
	uint64_t whole = total.busy + device_idle_time(&total);
	const char *time = display_time((double)explanation->time);
	uint64_t idle;
	uint64_t rest = 0;

	if (!explanation->devices.count) {
		fprintf(screen->stream, "No device work was timed in %s.\n\n", time);
		return;
	}
	if (explanation->devices.count == 1)
		fprintf(screen->stream, "The device over %s: %s\n", time,
			short_name(screen, explanation->devices.items[0].name));
	else
		fprintf(screen->stream, "%zu devices over %s, summed\n", explanation->devices.count,
			time);
	print_share(screen, total.busy, whole, "busy");
	for (enum idle_cause cause; (cause = take_greatest_cause(&total, &idle)) < IDLE_CAUSES;)
		if (explanation->is_from_counters)
			print_share(screen, idle, whole, "idle");
		else if (is_worth_a_line(idle, whole))
			print_share(screen, idle, whole,
				    format_text("idle: %s", idle_cause_titles[cause]));
		else
			rest += idle;
	if (rest)
		print_share(screen, rest, whole, "idle: the rest");
	if (explanation->devices.count > 1)
		print_each_device(screen);
	fputc('\n', screen->stream);
}

static void print_gap(const struct screen *screen, const struct idle_gap *gap)
{
	const char *when = gap->start ? display_time((double)gap->start) : "the start";
	const char *what = short_name(screen, gap->name);
	struct place place = gap->place;

	if (!screen->request->job->is_single)
		when = format_text("%s on rank %u", when, gap->rank);
	if (gap->cause == IDLE_QUEUED)
		what = format_text("%s waiting to start", what);
	if (gap->cause == IDLE_HOST) {
		what = place.range ? format_text("in range %s", what)
				   : idle_cause_titles[IDLE_HOST];
		place.range = NULL;
	}

	const char *where = short_place(screen, place);

	fprintf(screen->stream, "%10s  at %s: %.0f%% %s%s%s\n", display_time((double)gap->time),
		when, 100.0 * (double)gap->filled / (double)gap->time, what, where[0] ? ", " : "",
		where);
}

static void print_gaps(const struct screen *screen)
{
	const struct explanation *explanation = screen->explanation;
	size_t shown = 0;

	FOR_EACH (gap, explanation->gaps) {
		if (shown == GAPS_SHOWN || !is_worth_a_line(gap->time, explanation->time))
			break;
		if (!shown++)
			fputs("Longest idle gaps\n", screen->stream);
		print_gap(screen, gap);
	}
	if (shown)
		fputc('\n', screen->stream);
}

static int by_falling_hidden_time(const void *left, const void *right)
{
	const struct path_part *a = left;
	const struct path_part *b = right;

	return COMPARE(b->hidden, a->hidden) ?: strcmp(a->name, b->name);
}

static const char *rank_text(const struct screen *screen, const struct path_part *part)
{
	return screen->request->job->is_single && !screen->explanation->job
		       ? ""
		       : format_text(" on rank %u", part->rank);
}

static void print_hidden(const struct screen *screen)
{
	ARRAY(struct path_part) parts = { 0 };
	const char *list = NULL;

	FOR_EACH (part, screen->explanation->parts)
		if (is_worth_a_line(part->hidden, screen->explanation->time))
			ARRAY_APPEND(parts, *part);
	ARRAY_SORT(parts, by_falling_hidden_time);
	parts.count = MIN(parts.count, HIDDEN_SHOWN);
	FOR_EACH (part, parts)
		list = join_text(list, ", ",
				 format_text("%s of %s%s", display_time((double)part->hidden),
					     short_name(screen, part->name),
					     rank_text(screen, part)));
	if (list)
		print_wrapped(screen, 2, format_text("Hidden behind these: %s.", list));
}

static void print_path(const struct screen *screen)
{
	const struct explanation *explanation = screen->explanation;
	uint64_t whole = explanation->path_time;
	uint64_t rest = 0;
	size_t shown = 0;
	size_t others = 0;

	if (!whole)
		return;
	fputs("Critical path: what bounds the wall time\n", screen->stream);
	FOR_EACH (part, explanation->parts) {
		if (shown == PARTS_SHOWN || !is_worth_a_line(part->time, whole)) {
			rest += part->time;
			others += part->time > 0;
			continue;
		}
		shown++;
		print_share(screen, part->time, whole,
			    format_text("%-8s %s%s", part_kind_names[part->kind],
					short_name(screen, part->name), rank_text(screen, part)));
	}
	if (others)
		print_share(screen, rest, whole,
			    format_text("%-8s (%s)", "", display_count(others, "other", "others")));
	if (explanation->job)
		explanation_print_path_by_rank(screen);
	print_hidden(screen);
	fputc('\n', screen->stream);
}

static void print_finding(const struct screen *screen, size_t number, const struct finding *finding)
{
	const struct explanation *explanation = screen->explanation;
	struct place place = finding->place;

	if (place.range && !strcmp(place.range, finding->subject))
		place.range = NULL;

	const char *where = short_place(screen, place);

	fprintf(screen->stream, "%2zu. Save %s %s (%s): %s, %s%s%s\n", number,
		explanation->is_from_counters ? "up to" : "about",
		display_time((double)finding->saving),
		display_share((double)finding->saving, (double)explanation->time), finding->rule,
		short_name(screen, finding->subject), where[0] ? ", " : "", where);
	print_wrapped(screen, 4, finding->evidence);
	print_wrapped(screen, 4, finding->fix);
}

static void print_findings(const struct screen *screen)
{
	const struct explanation *explanation = screen->explanation;
	const struct description *description = &screen->request->job->whole->description;
	const char *others = NULL;

	if (!screen->request->job->tally.tables.count) {
		fputs("Nothing was recorded, so there is nothing to explain.\n", screen->stream);
		return;
	}
	if (!explanation->findings.count) {
		fputs(explanation->is_from_counters
			      ? "The counters show nothing that would save 2% of the run.\n"
			      : "No findings: the run is clean. No known waste takes 2% of its time.\n",
		      screen->stream);
		return;
	}
	fputs("What to change\n", screen->stream);
	for (size_t i = 0; i < explanation->findings.count; i++) {
		const struct finding *finding = &explanation->findings.items[i];

		if (i < FINDINGS_SHOWN)
			print_finding(screen, i + 1, finding);
		else if (i < 2 * (size_t)FINDINGS_SHOWN)
			others = join_text(others, "; ",
					   format_text("%s, %s, %s", finding->rule,
						       short_name(screen, finding->subject),
						       display_time((double)finding->saving)));
	}
	if (others)
		print_wrapped(screen, 4,
			      format_text("%zu more in --json: %s.",
					  explanation->findings.count - FINDINGS_SHOWN, others));
	if (!explanation->is_from_counters && !description->call_stacks && !description->sample_hz)
		fputs("Add --call-stacks and --sample-cpu for the lines of your code.\n",
		      screen->stream);
}

void explanation_print(const struct report_request *request)
{
	struct screen screen = { request->explanation, request, request->output.stream };

	print_devices(&screen);
	if (request->explanation->job)
		explanation_print_job(&screen);
	else
		print_gaps(&screen);
	print_path(&screen);
	print_findings(&screen);
	FOR_EACH (remark, request->explanation->remarks)
		print_wrapped(&screen, 0, *remark);
}
