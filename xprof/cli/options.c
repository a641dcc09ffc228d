#include "xprof/cli/options.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "config.h"
#include "xprof/base/paths.h"
#include "xprof/base/rank_set.h"
#include "xprof/cli/limit_option.h"
#include "xprof/cli/next_option.h"
#include "xprof/cli/option_table.h"
#include "xprof/cli/quantities.h"
#include "xprof/record/launch/command.h"
#include "xprof/store/job/job.h"
#include "xprof/store/run/description.h"
#include "xprof/store/run/run.h"

#define DEFAULT_MAX_NAME_SIZE 80
#define HIGHEST_SAMPLE_HZ 10000
#define DEFAULT_JOB_WAIT_NS 60000000000
#define DEFAULT_SAMPLE_INTERVAL_NS 50000000
#define SHORTEST_SAMPLE_INTERVAL_NS 1000000
#define LONGEST_SAMPLE_INTERVAL_NS 10000000000
#define SMALLEST_RING 64000
#define LARGEST_RING (1ull << 40)

struct parser {
	int argc;
	char **argv;
	struct options options;
	const char *recording_option; /* one that means nothing on replay */
	const char *run_after_option; /* a run, named where an option's value may stand */
	bool repeats_replay;
};

static const struct option_entry *entry_for(int key)
{
	for (size_t i = 0; i < option_count; i++)
		if (option_table[i].key == key)
			return &option_table[i];
	return NULL;
}

static void describe_to_getopt(struct option **longs, const char **shorts)
{
	*longs = allocate((option_count + 1) * sizeof(**longs));
	*shorts = "+:";
	for (size_t i = 0; i < option_count; i++) {
		const struct option_entry *entry = &option_table[i];
		int value = !entry->value	     ? no_argument
			    : entry->value[0] == '[' ? optional_argument
						     : required_argument;

		(*longs)[i] = (struct option){ entry->name, value, NULL, entry->key };
		/* getopt marks a required value with one colon and an optional one with two. */
		if (entry->key <= LAST_SHORT_OPTION)
			*shorts = format_text("%s%c%.*s", *shorts, entry->key, value, "::");
	}
}

static _Noreturn void reject(const struct parser *parser, int key)
{
	const char *word = parser->argv[optind - 1];
	const struct option_entry *entry = entry_for(optopt);
	const char *candidates = "";

	if (entry)
		fail(EXIT_USAGE, key == ':' ? "--%s needs a value" : "--%s takes no value",
		     entry->name);
	if (optopt)
		fail(EXIT_USAGE, "unknown option '-%c'; see iprof --help", optopt);
	for (size_t i = 0; i < option_count; i++)
		if (!strncmp(option_table[i].name, word + 2, strcspn(word + 2, "=")))
			candidates = format_text("%s --%s", candidates, option_table[i].name);
	if (candidates[0])
		fail(EXIT_USAGE, "option '%s' is ambiguous:%s", word, candidates);
	fail(EXIT_USAGE, "unknown option '%s'; see iprof --help", word);
}

static bool is_number(const char *text)
{
	return text[0] && !text[strspn(text, "0123456789")];
}

static const char *next_word(const struct parser *parser)
{
	return optind < parser->argc ? parser->argv[optind] : "";
}

static const char *parse_path(int key, const char *text)
{
	if (!text[0] || (text[0] == '-' && text[1]))
		fail(EXIT_USAGE, "--%s needs a path, not '%s'", entry_for(key)->name, text);
	return path_expand_home(text);
}

static long parse_name_size(const char *text)
{
	if (!is_number(text + (text[0] == '-')))
		fail(EXIT_USAGE, "--max-name-size needs a positive number or -1, not '%s'", text);

	long size = strtol(text, NULL, 10);

	return size > 0 ? size : -1;
}

/* NULL for all ranks, which a -1 anywhere in the list means. */
static const char *parse_traced_ranks(const char *text)
{
	char *rest = keep_text(text);
	const char *others = NULL;
	bool has_all = false;

	for (char *item; (item = strsep(&rest, ","));) {
		if (!strcmp(text_trim(item), "-1"))
			has_all = true;
		else
			others = join_text(others, ",", item);
	}
	if (others && !rank_set_parse(&(struct rank_set){ 0 }, has_all ? others : text, 0))
		fail(EXIT_USAGE,
		     "--traced-ranks needs a list such as 0,4-7, or -1 for all, not '%s'", text);
	return has_all ? NULL : text;
}

static size_t parse_top(const char *text)
{
	size_t top = is_number(text) ? strtoul(text, NULL, 10) : 0;

	if (!top)
		fail(EXIT_USAGE, "--top needs a positive number of rows, not '%s'", text);
	return top;
}

static enum row_order parse_order(const char *text)
{
	static const char *const names[] = { "time", "calls", "max", "name" };

	for (enum row_order order = 0; order < COUNT_OF(names); order++)
		if (!strcasecmp(text, names[order]))
			return order;
	fail(EXIT_USAGE, "--sort must be time, calls, max or name, not '%s'", text);
}

static void set_format(struct options *options, enum report_format format)
{
	if (options->view.format != FORMAT_TEXT && options->view.format != format)
		fail(EXIT_USAGE, "--json and --csv exclude each other");
	options->view.format = format;
}

/* Whether it is the run to replay is known only at the end, since -r may follow. */
static void note_if_run(struct parser *parser, const char *word)
{
	const char *path = path_expand_home(word);

	if (word[0] && (run_is_in(path) || job_is_in(path)))
		parser->run_after_option = path;
}

static void apply_debug(struct parser *parser)
{
	if (optarg && !is_number(optarg))
		fail(EXIT_USAGE, "--debug needs a number, not '%s'", optarg);
	if (!optarg && is_number(next_word(parser)))
		note_if_run(parser, parser->argv[optind++]);
	debug_messages = true;
}

/* The shell splits "-b first, second". */
static const char *parse_backends(const struct parser *parser)
{
	const char *list = optarg;

	while (list[0] && list[strlen(list) - 1] == ',' &&
	       backend_manifest(copy_text(next_word(parser), strcspn(next_word(parser), ":,"))))
		list = format_text("%s%s", list, parser->argv[optind++]);
	return list;
}

static int parse_choice(int key, const char *const names[3], int first, const char *in_words)
{
	int choice = description_choice(names, optarg);

	if (choice < first)
		fail(EXIT_USAGE, "--%s must be %s, not '%s'", entry_for(key)->name, in_words,
		     optarg);
	return choice;
}

static unsigned parse_frequency(const char *text)
{
	char *unit;
	double hz = strtod(text, &unit);

	unit += strspn(unit, " ");
	if (*unit == 'k' || *unit == 'K') {
		hz *= 1000;
		unit++;
	}
	if (!(hz >= 1 && hz <= HIGHEST_SAMPLE_HZ) || (*unit && strcasecmp(unit, "hz") != 0))
		fail(EXIT_USAGE, "--sample-cpu needs a frequency from 1 to %d, not '%s'",
		     HIGHEST_SAMPLE_HZ, text);
	return (unsigned)(hz + 0.5);
}

static unsigned parse_sample_rate(const struct parser *parser)
{
	if (optarg)
		return parse_frequency(optarg);
	if (is_number(next_word(parser)) && !command_exists(next_word(parser)))
		return parse_frequency(parser->argv[optind++]);
	return DEFAULT_SAMPLE_HZ;
}

static uint64_t parse_sample_interval(const char *text)
{
	uint64_t ns = quantity_ns("sample-interval", text);

	if (ns < SHORTEST_SAMPLE_INTERVAL_NS || ns > LONGEST_SAMPLE_INTERVAL_NS)
		fail(EXIT_USAGE, "--sample-interval must be from 1ms to 10s, not '%s'%s", text,
		     is_number(text) ? "; a number alone is seconds" : "");
	return ns;
}

/* The options that a replay refuses. False for any other. */
static bool apply_recording(struct parser *parser, int key)
{
	struct record_settings *record = &parser->options.record;

	switch (key) {
	case 'm':
		record->mode = parse_choice(key, mode_names, 0, "minimal, default or full");
		break;
	case OPTION_TRANSPORT:
		record->transport =
			parse_choice(key, transport_names, TRANSPORT_CTF, "ctf or lttng");
		break;
	case OPTION_RING_SIZE:
		record->ring_bytes = quantity_bytes("ring-size", optarg);
		if (record->ring_bytes < SMALLEST_RING || record->ring_bytes > LARGEST_RING)
			fail(EXIT_USAGE, "--ring-size must be from 64K to 1T, not '%s'", optarg);
		break;
	case OPTION_LTTNG_EVENTS:
		if (!optarg[strspn(optarg, ", ")])
			fail(EXIT_USAGE, "--lttng-events needs a glob, such as 'provider:*'");
		record->lttng_events = join_text(record->lttng_events, ",", optarg);
		break;
	case OPTION_NO_PROFILE:
		record->device_timing = false;
		break;
	case OPTION_CALL_STACKS:
		record->call_stacks = true;
		break;
	case OPTION_HASH_TRANSFERS:
		record->hashes_transfers = true;
		break;
	case OPTION_SAMPLE_CPU:
		record->sample_hz = parse_sample_rate(parser);
		break;
	case OPTION_SAMPLE_INTERVAL:
		record->sensor_interval_ns = parse_sample_interval(optarg);
		break;
	case OPTION_SUBSCRIBER:
		ARRAY_APPEND(record->subscribers, parse_path(key, optarg));
		break;
	case OPTION_TRACE_OUTPUT:
		record->trace_output = parse_path(key, optarg);
		break;
	case OPTION_SCRATCH:
		record->scratch = parse_path(key, optarg);
		break;
	case OPTION_JOB_WAIT:
		parser->options.job_wait_ns = quantity_ns("job-wait", optarg);
		break;
	case OPTION_TRACED_RANKS:
		/* A replay accepts -1, since that is the default. */
		record->traced_ranks = parse_traced_ranks(optarg);
		return record->traced_ranks;
	default:
		return backend_settings_apply(&record->backend_settings, entry_for(key)->name,
					      optarg);
	}
	return true;
}

static const char *parse_report_value(struct parser *parser, int key,
				      const struct report_type *type)
{
	const char *word = next_word(parser);

	if (optarg)
		return type->file_title || key == OPTION_DIFF ? parse_path(key, optarg) : optarg;
	if (!type->default_file)
		return "";
	if (!word[0] || word[0] == '-' || command_exists(word))
		return type->default_file;
	note_if_run(parser, word);
	return parse_path(key, parser->argv[optind++]);
}

/* False if the option is not a report's. */
static bool apply_report(struct parser *parser, int key)
{
	struct report_choice *report = reports_find(parser->options.reports, entry_for(key)->name);

	if (report)
		report->value = parse_report_value(parser, key, report->type);
	return report;
}

/* In "-rl", getopt takes the l for the directory. */
static bool value_is_more_options(const struct parser *parser)
{
	const char *letter = optarg;

	while (*letter && entry_for(*letter))
		letter++;
	return !*letter && parser->argv[optind - 1][1] != '-' && access(optarg, F_OK);
}

static void apply_replay(struct parser *parser)
{
	struct options *options = &parser->options;

	parser->repeats_replay = options->replay;
	options->replay = true;
	if (optarg && value_is_more_options(parser))
		parser->argv[--optind] = format_text("-%s", optarg);
	else if (optarg)
		options->replay_directory = parse_path('r', optarg);
	else if (optind < parser->argc && next_word(parser)[0] != '-')
		options->replay_directory = parse_path('r', parser->argv[optind++]);
}

static void apply_control(struct parser *parser)
{
	const char *action = next_word(parser);
	long pid = is_number(optarg) ? strtol(optarg, NULL, 10) : 0;

	if (pid < 1 || pid > INT_MAX)
		fail(EXIT_USAGE, "--control needs a process id, not '%s'", optarg);
	if (strcmp(action, "start") != 0 && strcmp(action, "stop") != 0)
		fail(EXIT_USAGE, "--control needs start or stop after the process id");
	if (++optind < parser->argc || optind > 4)
		fail(EXIT_USAGE, "--control takes no other option, and no command");
	parser->options.control_pid = (int)pid;
	parser->options.control_starts = !strcmp(action, "start");
}

static void apply(struct parser *parser, int key)
{
	struct options *options = &parser->options;

	switch (key) {
	case 'b':
		options->backends = parse_backends(parser);
		break;
	case OPTION_PROFILE:
		options->record.device_timing = true;
		break;
	case OPTION_LTTNG_URL:
		options->record.lttng_url = optarg;
		break;
	case OPTION_LTTNG_SESSION:
		options->record.lttng_session = optarg;
		break;
	case OPTION_ANALYSIS:
	case OPTION_NO_ANALYSIS:
		options->analysis = key == OPTION_ANALYSIS;
		break;
	case OPTION_FROM_EVENTS:
		options->from_events = true;
		break;
	case OPTION_LIMIT:
		ARRAY_APPEND(options->limits, limit_parse(optarg));
		break;
	case OPTION_CONTROL:
		apply_control(parser);
		break;
	case 'r':
		apply_replay(parser);
		break;
	case 's':
		options->record.sensor_interval_ns =
			options->record.sensor_interval_ns ?: DEFAULT_SAMPLE_INTERVAL_NS;
		break;
	case 'j':
		set_format(options, FORMAT_JSON);
		break;
	case OPTION_CSV:
		set_format(options, FORMAT_CSV);
		break;
	case 'e':
		options->view.extended = true;
		break;
	case 'k':
		options->view.kernel_verbose = true;
		break;
	case OPTION_MAX_NAME_SIZE:
		options->view.max_name_size = parse_name_size(optarg);
		break;
	case OPTION_STATISTICS:
		options->view.statistics = true;
		break;
	case OPTION_TOP:
		options->view.top = parse_top(optarg);
		break;
	case OPTION_SORT:
		options->view.sort = parse_order(optarg);
		break;
	case OPTION_NO_CONTEXT:
		options->view.hides_context = true;
		break;
	case OPTION_NO_DEMANGLE:
		names_stay_mangled = true;
		break;
	case OPTION_METADATA:
		options->view.metadata = true;
		break;
	case OPTION_ANALYSIS_OUTPUT:
		options->analysis_output = parse_path(key, optarg);
		break;
	case OPTION_DEBUG:
		apply_debug(parser);
		break;
	case 'v':
		puts("iprof " PACKAGE_VERSION);
		exit(EXIT_SUCCESS);
	case 'h':
		option_table_print_help();
		exit(EXIT_SUCCESS);
	case '?':
	case ':':
		reject(parser, key);
	default:
		if (apply_recording(parser, key))
			parser->recording_option = entry_for(key)->name;
		else if (!apply_report(parser, key))
			scoping_apply(&options->scoping, &options->record, entry_for(key), optarg);
	}
}

static void take_run_after_option(struct parser *parser)
{
	struct options *options = &parser->options;
	const char *run = parser->run_after_option;

	FOR_EACH (report, options->reports) {
		if (!run || !report->type->default_file || strcmp(report->value, run) != 0)
			continue;
		if (options->replay_directory)
			fail(EXIT_USAGE,
			     "--replay reads one run, but both '%s' and '%s' were given",
			     options->replay_directory, run);
		report->value = report->type->default_file;
	}
	if (!options->replay_directory)
		options->replay_directory = run;
}

static void take_operands(struct parser *parser)
{
	struct options *options = &parser->options;

	if (options->control_pid)
		return;
	if (!options->replay) {
		if (optind == parser->argc)
			fail(EXIT_USAGE, "no command to run; see iprof --help");
		options->record.command = parser->argv + optind;
		return;
	}
	if (!options->replay_directory && optind + 1 == parser->argc)
		options->replay_directory = parse_path('r', parser->argv[optind++]);
	take_run_after_option(parser);
	if (optind < parser->argc)
		fail(EXIT_USAGE, "--replay reads one run and takes no command, but '%s' was given",
		     next_word(parser));
	if (options->scoping.switch_option)
		parser->recording_option = options->scoping.switch_option;
	if (parser->recording_option)
		fail(EXIT_USAGE, "--%s is for recording, and cannot be used with --replay",
		     parser->recording_option);
}

struct options options_parse(int argc, char **argv)
{
	struct parser parser = {
		.argc = argc,
		.argv = argv,
		.options = { .record.device_timing = true,
			     .analysis = true,
			     .reports = reports_all(),
			     .job_wait_ns = DEFAULT_JOB_WAIT_NS,
			     .view.max_name_size = DEFAULT_MAX_NAME_SIZE },
	};
	struct option *longs;
	const char *shorts;

	describe_to_getopt(&longs, &shorts);
	for (int key; (key = next_option(argc, argv, shorts, longs)) != -1;)
		apply(&parser, key);
	options_drop_overruled(&parser.options);
	parser.options.reports = reports_chosen(parser.options.reports);
	take_operands(&parser);
	options_complete(&parser.options);
	if (parser.repeats_replay)
		say("--replay is given more than once; only %s is read",
		    parser.options.replay_directory
			    ? format_text("'%s'", parser.options.replay_directory)
			    : "the newest run");
	return parser.options;
}
