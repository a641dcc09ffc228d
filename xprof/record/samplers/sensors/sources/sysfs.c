#include "xprof/record/samplers/sensors/sources/sysfs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "xprof/base/variables.h"

static ARRAY(struct file_sensor *) files;

const char *sysfs_path(const char *path)
{
	return format_text("%s/%s", variable_or("THAPI_SYSFS", "/sys"), path);
}

static bool means_absent(int error)
{
	return error == ENOENT || error == ENOTDIR;
}

/* Drivers also have the files of sensors that a model lacks. */
static bool means_unsupported(int error)
{
	return error == EOPNOTSUPP || error == ENODATA || error == EINVAL;
}

static const char *listed_pattern;

static int matches(const struct dirent *entry)
{
	return !fnmatch(listed_pattern, entry->d_name, FNM_PERIOD);
}

path_list sysfs_list(const char *directory, const char *pattern)
{
	const char *path = format_text("%s/%s", directory, pattern);
	struct dirent **entries = NULL;
	path_list paths = { 0 };

	/* A directory may have thousands of counters, and be asked for hundreds by name. */
	if (!strpbrk(pattern, "*?[")) {
		if (!access(path, F_OK) || !means_absent(errno))
			ARRAY_APPEND(paths, path);
		return paths;
	}
	listed_pattern = pattern;

	int count = scandir(directory, &entries, matches, versionsort);

	if (count < 0 && !means_absent(errno))
		source_refuse("cannot read '%s': %s", directory, strerror(errno));
	for (int i = 0; i < count; i++) {
		ARRAY_APPEND(paths, format_text("%s/%s", directory, entries[i]->d_name));
		free(entries[i]);
	}
	free(entries);
	return paths;
}

const char *sysfs_text(const char *directory, const char *name)
{
	FILE *file = fopen(format_text("%s/%s", directory, name), "re");
	char line[128];
	bool has_line = file && fgets(line, sizeof(line), file);

	if (file)
		fclose(file);
	return has_line ? copy_text(line, strcspn(line, "\n")) : "";
}

static struct file_sensor *open_file(const char *directory, const char *name)
{
	const char *path = format_text("%s/%s", directory, name);
	int file = open(path, O_RDONLY | O_CLOEXEC);

	if (file < 0 && !means_absent(errno))
		source_refuse("cannot read '%s': %s", path, strerror(errno));
	if (file < 0)
		return NULL;

	struct file_sensor *added = allocate(sizeof(*added));

	*added = (struct file_sensor){ .path = path, .file = file };
	return ARRAY_APPEND(files, added);
}

struct file_sensor *sysfs_add(const char *directory, const char *name, struct sensor_spec spec)
{
	struct file_sensor *added = open_file(directory, name);

	if (added) {
		added->sensor = sensor_add(spec);
		added->accumulates = spec.accumulates;
	}
	return added;
}

bool sysfs_add_power(const char *directory, const char *name, double watts,
		     const struct file_sensor *energy, struct sensor_spec spec)
{
	struct file_sensor *added = open_file(directory, name);

	if (added) {
		added->sensor = energy ? energy->sensor : sensor_add(spec);
		added->watts = watts;
	}
	return added;
}

/* As in "1234@1700000000.000000042", where the fraction has nine digits. */
static uint64_t time_after(const char *text)
{
	char *end;

	if (*text != '@')
		return 0;

	uint64_t ns = strtoull(text + 1, &end, 10) * 1000000000;
	uint64_t worth = 100000000;

	for (text = end + (*end == '.'); *text >= '0' && *text <= '9'; text++, worth /= 10)
		ns += (uint64_t)(*text - '0') * worth;
	return ns;
}

static void give(const struct file_sensor *each, const char *text)
{
	char *end;
	uint64_t number = strtoull(text, &end, 10);

	if (end == text)
		sensor_fail(each->sensor, "'%s' holds no number", each->path);
	else if (each->watts)
		sensor_set_watts(each->sensor, (double)(int64_t)number * each->watts);
	else if (!each->accumulates)
		sensor_set(each->sensor, (double)(int64_t)number);
	else
		sensor_count(each->sensor, number, time_after(end));
	if (each->sticks_at && number == each->sticks_at)
		source_refuse("'%s' has stopped at its greatest value", each->path);
}

void sysfs_read(void)
{
	FOR_EACH (each, files) {
		char text[96];
		ssize_t size = pread((*each)->file, text, sizeof(text) - 1, 0);

		if (size >= 0) {
			text[size] = '\0';
			give(*each, text);
		} else if (!means_unsupported(errno)) {
			sensor_fail((*each)->sensor, "cannot read '%s': %s", (*each)->path,
				    strerror(errno));
		}
	}
}
