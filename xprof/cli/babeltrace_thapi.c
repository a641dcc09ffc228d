/* THAPI's command for reading traces. It turns its arguments into those of iprof -r, and runs that.
 */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "config.h"
#include "xprof/base/memory.h"
#include "xprof/base/paths.h"
#include "xprof/cli/next_option.h"
#include "xprof/store/job/job.h"
#include "xprof/store/run/run.h"

#define SEE_HELP "; see babeltrace_thapi --help"
/* What getopt returns for a word that is no option. */
#define OPERAND 1

enum command { TRACE, TALLY, TIMELINE, ANY_COMMAND };

static const char *const command_names[] = { "trace", "tally", "timeline" };

enum key {
	NO_CONTEXT = 256,
	DEBUG,
	DISPLAY,
	DISPLAY_MODE,
	METADATA,
	NAME,
	NAME_SIZE,
	KERNEL_VERBOSE,
	OUTPUT_PATH,
	OUTPUT_OFFSET,
	NEEDS_LTTNG,
	NO_EFFECT
};

static const struct {
	enum command command;
	struct option option;
} options[] = {
	{ ANY_COMMAND, { "backends", required_argument, NULL, 'b' } },
	{ ANY_COMMAND, { "debug", no_argument, NULL, DEBUG } },
	{ ANY_COMMAND, { "help", no_argument, NULL, 'h' } },
	{ ANY_COMMAND, { "version", no_argument, NULL, 'v' } },
	{ ANY_COMMAND, { "muxer", no_argument, NULL, NO_EFFECT } },
	{ ANY_COMMAND, { "no-muxer", no_argument, NULL, NO_EFFECT } },
	{ ANY_COMMAND, { "archive", optional_argument, NULL, NEEDS_LTTNG } },
	{ TRACE, { "context", no_argument, NULL, 'c' } },
	{ TRACE, { "no-context", no_argument, NULL, NO_CONTEXT } },
	{ TRACE, { "restrict", no_argument, NULL, 'r' } },
	{ TRACE, { "no-restrict", no_argument, NULL, NO_EFFECT } },
	{ TRACE, { "live", no_argument, NULL, NEEDS_LTTNG } },
	{ TALLY, { "display", required_argument, NULL, DISPLAY } },
	{ TALLY, { "display-mode", required_argument, NULL, DISPLAY_MODE } },
	{ TALLY, { "display-metadata", no_argument, NULL, METADATA } },
	{ TALLY, { "display-name-max-size", required_argument, NULL, NAME_SIZE } },
	{ TALLY, { "display-kernel-verbose", no_argument, NULL, KERNEL_VERBOSE } },
	{ TALLY, { "name", required_argument, NULL, NAME } },
	{ TALLY, { "discard-metadata", no_argument, NULL, NO_EFFECT } },
	{ TALLY, { "no-discard-metadata", no_argument, NULL, NO_EFFECT } },
	{ TIMELINE, { "output-path", required_argument, NULL, OUTPUT_PATH } },
	{ TIMELINE, { "output-offset", required_argument, NULL, OUTPUT_OFFSET } },
};

/* Each member is a word for iprof, or NULL. Of an option that is given twice, the last counts. */
struct replay {
	const char *report, *backends, *context, *extended, *json, *metadata, *mangled, *name_size,
		*kernel_verbose, *directory;
};

static _Noreturn void print_help(void)
{
	puts("Usage: babeltrace_thapi [trace|tally|timeline] [options] DIR\n\n"
	     "Reports on a run that iprof has kept, as iprof -r does.\n\n"
	     "trace, the default, lists the events:\n"
	     "  -c, --context                  add the host, the process and the thread\n\n"
	     "tally prints the tally:\n"
	     "      --display compact|extended a table for each process, thread and device\n"
	     "      --display-mode human|json\n"
	     "      --display-kernel-verbose   split kernels by launch shape\n"
	     "      --display-metadata         also show the command, the host and the versions\n"
	     "      --display-name-max-size N  shorten names to N characters; default 80, -1 for none\n"
	     "      --name demangle|mangle\n\n"
	     "timeline writes a file for Perfetto:\n"
	     "      --output-path FILE         default out.pftrace\n\n"
	     "With each:\n"
	     "  -b, --backends LIST            show only these, as name[:level],...\n"
	     "      --debug                    print the iprof command that is run\n"
	     "  -v, --version\n"
	     "  -h, --help");
	exit(EXIT_SUCCESS);
}

static enum command take_command(int argc, char **argv)
{
	static const char *const conversions[] = { "to_interval", "to_aggreg", "move" };
	const char *word = argc > 1 ? argv[1] : "";

	for (size_t i = 0; i < COUNT_OF(conversions); i++)
		if (!strcmp(word, conversions[i]))
			fail(EXIT_USAGE,
			     "there is no '%s', since a run needs no conversion: give it to trace, tally or timeline",
			     word);
	for (enum command command = 0; command < ANY_COMMAND; command++)
		if (!strcmp(word, command_names[command])) {
			optind++;
			return command;
		}
	return TRACE;
}

static struct option *options_of(enum command command)
{
	struct option *longs = allocate((COUNT_OF(options) + 1) * sizeof(*longs));
	size_t count = 0;

	for (size_t i = 0; i < COUNT_OF(options); i++)
		if (options[i].command == command || options[i].command == ANY_COMMAND)
			longs[count++] = options[i].option;
	return longs;
}

/* For an option with two values: the first is the default, and the other needs `word`. */
static const char *choose(const char *option, const char *usual, const char *other,
			  const char *word)
{
	if (!strcasecmp(optarg, other))
		return word;
	if (strcasecmp(optarg, usual) != 0)
		fail(EXIT_USAGE, "--%s must be %s or %s, not '%s'", option, usual, other, optarg);
	return NULL;
}

static bool is_run_or_job(const char *path)
{
	return run_is_in(path) || job_is_in(path);
}

/* THAPI's runs have a folder for each host, so scripts also name what is inside a run. */
static const char *find_run(const char *word)
{
	const char *path = path_absolute(path_expand_home(word));

	for (enum command command = 0; !path && command < ANY_COMMAND; command++)
		if (!strcmp(word, command_names[command]))
			fail(EXIT_USAGE, "the command '%s' must be the first word" SEE_HELP, word);
	if (!path)
		fail(EXIT_USAGE, "cannot read '%s': %s", word, strerror(errno));
	if (is_run_or_job(path))
		return path;
	if (!access(format_text("%s/thapi_metadata.yaml", path), F_OK))
		fail(EXIT_USAGE,
		     "'%s' was recorded by Argonne's THAPI; read it with that, or with babeltrace2",
		     word);

	const char *parent = copy_text(path, strrchr(path, '/') - path);

	if (!is_run_or_job(parent))
		fail(EXIT_USAGE, "'%s' is not a run that iprof has kept", word);
	return parent;
}

static void take_directory(struct replay *replay, const char *word)
{
	const char *run = find_run(word);

	if (replay->directory && strcmp(replay->directory, run) != 0)
		fail(EXIT_USAGE, "one run is read at a time, but both '%s' and '%s' were given",
		     replay->directory, run);
	replay->directory = run;
}

static void apply(struct replay *replay, int key, const char *word)
{
	switch (key) {
	case 'b':
		replay->backends = format_text("--backends=%s", optarg);
		break;
	case 'c':
		replay->context = NULL;
		break;
	case NO_CONTEXT:
		replay->context = "--no-context";
		break;
	case DISPLAY:
		replay->extended = choose("display", "compact", "extended", "--extended");
		break;
	case DISPLAY_MODE:
		replay->json = choose("display-mode", "human", "json", "--json");
		break;
	case NAME:
		replay->mangled = choose("name", "demangle", "mangle", "--no-demangle");
		break;
	case METADATA:
		replay->metadata = "--metadata";
		break;
	case NAME_SIZE:
		replay->name_size = format_text("--max-name-size=%s", optarg);
		break;
	case KERNEL_VERBOSE:
		replay->kernel_verbose = "--kernel-verbose";
		break;
	case OUTPUT_PATH:
		replay->report = format_text("--timeline=%s", optarg);
		break;
	case OUTPUT_OFFSET:
		if (strcmp(optarg, "0") != 0)
			say("--output-offset is ignored: one timeline has all the ranks of a job");
		break;
	case DEBUG:
		debug_messages = true;
		break;
	case NEEDS_LTTNG:
		fail(EXIT_USAGE, "%s: only kept runs are read; follow a session with babeltrace2",
		     word);
	case 'v':
		puts("babeltrace_thapi " PACKAGE_VERSION);
		exit(EXIT_SUCCESS);
	case 'h':
		print_help();
	default:
		break;
	}
}

static struct replay parse(int argc, char **argv)
{
	enum command command = take_command(argc, argv);
	const struct option *longs = options_of(command);
	const char *shorts = command == TRACE ? "-:b:hvcr" : "-:b:hv";
	struct replay replay = { 0 };
	ARRAY(const char *) directories = { 0 };

	if (command == TRACE)
		replay = (struct replay){ .report = "--trace", .context = "--no-context" };
	if (command == TIMELINE)
		replay.report = "--timeline=out.pftrace";
	while (optind < argc) {
		const char *word = argv[optind];
		int key = next_option(argc, argv, shorts, longs);

		if (key == -1)
			break;
		if (key == ':')
			fail(EXIT_USAGE, "%s needs a value", word);
		if (key == '?')
			fail(EXIT_USAGE, "'%s' does not name one option of %s" SEE_HELP, word,
			     command_names[command]);
		if (key == OPERAND)
			ARRAY_APPEND(directories, optarg);
		else
			apply(&replay, key, word);
	}
	while (optind < argc)
		ARRAY_APPEND(directories, argv[optind++]);
	FOR_EACH (directory, directories)
		take_directory(&replay, *directory);
	if (!replay.directory)
		fail(EXIT_USAGE, "no run to read" SEE_HELP);
	return replay;
}

int main(int argc, char **argv)
{
	struct replay replay = parse(argc, argv);
	const char *iprof = path_installed("iprof");
	const char *words[] = { iprof,		 "--replay",	   replay.directory,
				replay.report,	 replay.backends,  replay.context,
				replay.extended, replay.json,	   replay.metadata,
				replay.mangled,	 replay.name_size, replay.kernel_verbose };
	const char **given = allocate((COUNT_OF(words) + 1) * sizeof(*given));
	const char *line = NULL;
	size_t count = 0;

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (words[i]) {
			given[count++] = words[i];
			line = join_text(line, " ", words[i]);
		}
	debug("%s", line);
	execv(iprof, (char *const *)given);
	fail(EXIT_FAILURE, "cannot run '%s': %s", iprof, strerror(errno));
}
