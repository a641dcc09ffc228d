#include "xprof/record/launch/run_directory.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "utils/format/control.h"
#include "utils/format/packets.h"
#include "utils/format/switch_log.h"
#include "xprof/base/memory.h"
#include "xprof/base/paths.h"
#include "xprof/store/run/sensor_format.h"
#include "xprof/store/run/stacks.h"

#define NAME_PREFIX "thapi--"
#define TIME_FORMAT "%Y-%m-%dT%H:%M:%S%z"

static bool made_by_us;

static const char *timestamp_of(time_t time)
{
	char text[40];
	int length = (int)strftime(text, sizeof(text), TIME_FORMAT, localtime(&time));

	return format_text("%.*s:%s", length - 2, text, text + length - 2);
}

const char *run_timestamp(void)
{
	return timestamp_of(time(NULL));
}

const char *run_name_for_job(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return format_text(NAME_PREFIX "%s_%06ld", timestamp_of(now.tv_sec), now.tv_nsec / 1000);
}

const char *run_default_place(const char *alternative)
{
	const char *home = getenv("THAPI_HOME");

	if (!home || !home[0])
		home = getenv("HOME");
	if (!home || !home[0])
		fail(EXIT_USAGE, "neither THAPI_HOME nor HOME is set; set one, or use %s",
		     alternative);
	return format_text("%s/thapi-traces", path_expand_home(home));
}

static const char *make_wanted(const char *path)
{
	path_refuse_if_planted("--trace-output", path);
	made_by_us = directory_make(path, 0700);
	if (!made_by_us && errno != EEXIST)
		fail(EXIT_USAGE, "--trace-output: cannot create '%s': %s", path, strerror(errno));
	if (!made_by_us && !directory_is_empty(path, NULL))
		fail(EXIT_USAGE, "--trace-output: '%s' already exists, and iprof never overwrites",
		     path);
	chmod(path, 0700);
	return path;
}

static const char *make_default(void)
{
	const char *place = run_default_place("--trace-output");
	const char *first = format_text("%s/" NAME_PREFIX "%s", place, run_timestamp());
	const char *path = first;

	path_refuse_if_planted("THAPI_HOME", place);
	for (unsigned suffix = 1; !directory_make(path, 0700); suffix++) {
		if (errno != EEXIST)
			fail(EXIT_USAGE,
			     "cannot create a run in '%s': %s; set THAPI_HOME, or use --trace-output",
			     place, strerror(errno));
		path = format_text("%s_%u", first, suffix);
	}
	made_by_us = true;
	return path;
}

const char *run_directory_create(const char *wanted)
{
	const char *path = wanted ? make_wanted(wanted) : make_default();
	const char *absolute = path_absolute(path);

	/* Of two runs that were given the same empty directory, only one gets past this. */
	if (!absolute || mkdir(format_text("%s/" RUN_COUNTERS_DIRECTORY, absolute), 0700))
		fail(EXIT_USAGE, "cannot create a run in '%s': %s", path, strerror(errno));
	return absolute;
}

void run_directory_remove(const char *directory, bool is_scratch)
{
	unlink(format_text("%s/" RUN_CONTROL_FILE, directory));
	unlink(format_text("%s/" RUN_DESCRIPTION_FILE, directory));
	unlink(format_text("%s/" RUN_SCHEMA_FILE, directory));
	unlink(format_text("%s/" RUN_SWITCH_LOG_FILE, directory));
	unlink(format_text("%s/" RUN_SAMPLES_FILE, directory));
	unlink(format_text("%s/" RUN_SENSORS_FILE, directory));
	unlink(format_text("%s/" RUN_READINGS_FILE, directory));
	unlink(format_text("%s/" RUN_TRACE_DIRECTORY "/metadata", directory));
	rmdir(format_text("%s/" RUN_TRACE_DIRECTORY, directory));
	rmdir(format_text("%s/" RUN_COUNTERS_DIRECTORY, directory));
	if (made_by_us || is_scratch)
		rmdir(directory);
}

/* By name, since copying a run changes its files' times. False for a name that is not a run's. */
static bool parse_name(const char *name, time_t *started, long *suffix)
{
	struct tm parts = { 0 };
	const char *rest = strptime(name, NAME_PREFIX TIME_FORMAT, &parts);
	long zone_offset = parts.tm_gmtoff;

	if (!rest || (rest[0] && rest[0] != '_'))
		return false;
	*started = timegm(&parts) - zone_offset;
	*suffix = rest[0] ? strtol(rest + 1, NULL, 10) : 0;
	return true;
}

const char *run_directory_newest(void)
{
	const char *place = run_default_place("-r DIR");
	DIR *directory = opendir(place);
	const char *newest = NULL;
	time_t newest_started = 0;
	long newest_suffix = 0;

	if (!directory && errno != ENOENT)
		fail(EXIT_USAGE, "--replay: cannot read '%s': %s", place, strerror(errno));
	for (const struct dirent *entry; directory && (entry = readdir(directory));) {
		time_t started;
		long suffix;

		if (!parse_name(entry->d_name, &started, &suffix))
			continue;
		if (!newest || started > newest_started ||
		    (started == newest_started && suffix > newest_suffix)) {
			newest = format_text("%s/%s", place, entry->d_name);
			newest_started = started;
			newest_suffix = suffix;
		}
	}
	if (!newest)
		fail(EXIT_USAGE, "--replay: there is no run in '%s'", place);
	closedir(directory);
	return newest;
}
