/*
 * iprof under libFuzzer; see fuzz.py. An input's first byte chooses the file that the rest
 * replaces, and its second the command. With no files the input is a command line, which is only
 * parsed.
 *
 * iprof frees nothing and ends by exit(), so each input gets a process, which hands its coverage
 * back.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "xprof/cli/options.h"
#include "xprof/store/run/backends.h"

#undef main

#define MAX_WORDS 64
#define MAX_SECONDS 10
#define MAX_KIB (1 << 20)

int iprof_main(int argc, char **argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* NOLINTBEGIN(bugprone-reserved-identifier) */
extern char __start___sancov_cntrs[], __stop___sancov_cntrs[];
/* NOLINTEND(bugprone-reserved-identifier) */

static char *coverage;

static size_t coverage_size(void)
{
	return (size_t)(__stop___sancov_cntrs - __start___sancov_cntrs);
}

static _Noreturn void hand_back_coverage(void)
{
	memcpy(coverage, __start___sancov_cntrs, coverage_size());
	_exit(0);
}

static int split(char *text, const char *separator, char **words)
{
	int count = 0;

	while (count < MAX_WORDS - 1 && (words[count] = strsep(&text, separator)))
		count++;
	words[count] = NULL;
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

static void parse_command_line(const uint8_t *data, size_t size)
{
	char *words[MAX_WORDS + 1] = { "iprof" };
	struct options options =
		options_parse(1 + split(strndup((const char *)data, size), "\n", words + 1), words);

	if (options.backends)
		backends_parse(options.backends, backends_built());
}

static void replay(const char *file, const uint8_t *data, size_t size)
{
	char text[BUFSIZ];
	char *words[MAX_WORDS];
	int input = open(file, O_WRONLY | O_CREAT | O_TRUNC, 0600);

	if (write(input, data + 2, size - 2) < 0)
		abort();
	iprof_main(split(choose("FUZZ_COMMANDS", data[1], text), " ", words), words);
}

static _Noreturn void try_input(const char *file, const uint8_t *data, size_t size)
{
	stdout = stderr = fopen("/dev/null", "w");
	atexit(hand_back_coverage);
	alarm(MAX_SECONDS);
	if (file[0])
		replay(file, data, size);
	else
		parse_command_line(data, size);
	hand_back_coverage();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char text[BUFSIZ];
	struct rusage usage;
	struct rusage own;
	int status;

	if (size < 2)
		return 0;
	if (!coverage)
		coverage = mmap(NULL, coverage_size(), PROT_READ | PROT_WRITE,
				MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	const char *file = choose("FUZZ_FILES", data[0], text);

	rename(file, "original");

	pid_t child = fork();

	if (!child) {
		signal(SIGALRM, SIG_DFL);
		try_input(file, data, size);
	}
	while (wait4(child, &status, 0, &usage) < 0)
		;
	rename("original", file);
	getrusage(RUSAGE_SELF, &own);
	if (status || usage.ru_maxrss - own.ru_maxrss > MAX_KIB)
		abort();
	memcpy(__start___sancov_cntrs, coverage, coverage_size());
	return 0;
}
