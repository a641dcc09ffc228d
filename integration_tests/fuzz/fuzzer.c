/*
 * iprof under libFuzzer; see fuzz.py. An input's first byte chooses one of FUZZ_COMMANDS, and the
 * rest is, by FUZZ_INPUT:
 *   file       a byte that chooses one of FUZZ_FILES, and what replaces that file
 *   limits     lines, each for one more --limit
 *   options    a command line, which is only parsed
 */
#pragma clang section data = "" bss = ""

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "integration_tests/fuzz/in_process.h"
#include "utils/format/control.h"
#include "xprof/cli/options.h"
#include "xprof/store/run/backends.h"
#include "xprof/store/trace/schema.h"

#undef main

#define MAX_WORDS 128

int iprof_main(int argc, char **argv);
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names */
__typeof__(schema_read) __real_schema_read;

/* The job's schema is read once, unless it is what the input replaces. */
static struct schema fixed_schema;

const char *__wrap_schema_read(struct schema *schema, const char *run_directory)
{
	*schema = fixed_schema;
	return schema->by_id ? NULL : __real_schema_read(schema, run_directory);
}

int LLVMFuzzerInitialize(UNUSED int *argc, UNUSED char ***argv)
{
	in_process_reset();
	if (!strstr(getenv("FUZZ_FILES") ?: "", RUN_SCHEMA_FILE))
		__real_schema_read(&fixed_schema, "job/ranks/0");
	in_process_reset();
	return 0;
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* The words end with NULL, and take up at most half of their array. */
static int split(char *text, const char *separator, char **words)
{
	int count = 0;

	while (count < MAX_WORDS / 2 - 1 && (words[count] = strsep(&text, separator)))
		count++;
	words[count] = NULL;
	return count;
}

static int count_of(char **words)
{
	int count = 0;

	while (words[count])
		count++;
	return count;
}

/* One line of a variable, in `text`. */
static char *choose(const char *variable, uint8_t choice, char text[BUFSIZ])
{
	char *lines[MAX_WORDS];

	snprintf(text, BUFSIZ, "%s", getenv(variable));

	int count = split(text, "\n", lines);

	return lines[count ? choice % count : 0];
}

static void run_iprof(char **words)
{
	iprof_main(count_of(words), words);
}

static void parse_options(char **words)
{
	struct options options = options_parse(count_of(words), words);

	if (options.backends)
		backends_parse(options.backends, backends_built());
}

static void try_file(char **command, const uint8_t *data, size_t size)
{
	char text[BUFSIZ];
	const char *path = choose("FUZZ_FILES", data[0], text);
	int file = rename(path, "original") ? -1 : open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);

	if (write(file, data + 1, size - 1) != (ssize_t)size - 1 || close(file))
		abort();
	in_process_run(run_iprof, command);
	rename("original", path);
}

static void try_limits(char **command, char *text)
{
	char *limits[MAX_WORDS];
	int count = count_of(command);

	split(text, "\n", limits);
	for (char **limit = limits; *limit && count + 2 < MAX_WORDS; limit++) {
		command[count++] = "--limit";
		command[count++] = *limit;
	}
	command[count] = NULL;
	in_process_run(run_iprof, command);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static FILE *nowhere;
	const char *input = getenv("FUZZ_INPUT") ?: "";
	char line[BUFSIZ];
	char *command[MAX_WORDS];

	if (size < 2)
		return 0;
	/* libFuzzer and the sanitizers have their own ways to stderr. */
	if (!nowhere)
		stdout = stderr = nowhere = fopen("/dev/null", "w");

	int count = split(choose("FUZZ_COMMANDS", data[0], line), " ", command);
	char *text = strndup((const char *)data + 1, size - 1);

	if (!strcmp(input, "file")) {
		try_file(command, data + 1, size - 1);
	} else if (!strcmp(input, "limits")) {
		try_limits(command, text);
	} else {
		split(text, "\n", command + count);
		in_process_run(parse_options, command);
	}
	free(text);
	return 0;
}
