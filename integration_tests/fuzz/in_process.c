/* The linker sends iprof's calls of some functions here (--wrap); see
 * integration_tests/Makefile.am. */
#pragma clang section data = "" bss = ""

#include "integration_tests/fuzz/in_process.h"

#include <dirent.h>
#include <fcntl.h>
#include <getopt.h>
#include <jansson.h>
#include <sanitizer/allocator_interface.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names */
extern char __start_iprof_data[], __stop_iprof_data[], __start_iprof_bss[], __stop_iprof_bss[];

__typeof__(malloc) __real_malloc;
__typeof__(realloc) __real_realloc;
_Noreturn void __real_exit(int status);
__typeof__(atexit) __real_atexit;

#define MAX_HANDLERS 8

enum kind { MEMORY, STREAM, DIRECTORY };

/* All that this run has been given. The sanitizer knows which of it is still allocated. */
static struct resource {
	void *address;
	enum kind kind;
} * resources;
static size_t resource_count, resource_capacity;

static void (*exit_handlers[MAX_HANDLERS])(void);
static size_t handler_count;
static jmp_buf end_of_run;
/* libFuzzer's calls come here too, between runs and from a thread of its own. */
static __thread bool is_running;

static void *listed(void *address, enum kind kind)
{
	if (!is_running || !address)
		return address;
	if (resource_count == resource_capacity) {
		resource_capacity = 2 * resource_capacity + 1024;
		resources = __real_realloc(resources, resource_capacity * sizeof(*resources));
	}
	resources[resource_count++] = (struct resource){ address, kind };
	return address;
}

#define WRAP(function, kind, parameters, arguments)                 \
	__typeof__(function) __real_##function;                     \
	void *__wrap_##function parameters                          \
	{                                                           \
		return listed(__real_##function arguments, (kind)); \
	}

WRAP(malloc, MEMORY, (size_t size), (size))
WRAP(calloc, MEMORY, (size_t count, size_t size), (count, size))
WRAP(realloc, MEMORY, (void *old, size_t size), (old, size))
WRAP(fopen, STREAM, (const char *path, const char *mode), (path, mode))
WRAP(fdopen, STREAM, (int file, const char *mode), (file, mode))
WRAP(opendir, DIRECTORY, (const char *path), (path))

__typeof__(vasprintf) __real_vasprintf;

int __wrap_vasprintf(char **text, const char *format, va_list arguments)
{
	int length = __real_vasprintf(text, format, arguments);

	listed(length < 0 ? NULL : *text, MEMORY);
	return length;
}

int __wrap_atexit(void (*handler)(void))
{
	if (!is_running)
		return __real_atexit(handler);
	if (handler_count == MAX_HANDLERS)
		abort();
	exit_handlers[handler_count++] = handler;
	return 0;
}

_Noreturn void __wrap_exit(int status)
{
	if (is_running)
		longjmp(end_of_run, 1);
	__real_exit(status);
}

/* The newest first, since an address that was freed may have been given out again. */
static void release_resources(void)
{
	while (resource_count) {
		struct resource last = resources[--resource_count];

		if (!__sanitizer_get_ownership(last.address))
			continue;
		if (last.kind == STREAM)
			fclose(last.address);
		else if (last.kind == DIRECTORY)
			closedir(last.address);
		else
			free(last.address);
	}
}

/* The sanitizer's memcpy() and memset() would object to the red zones between the variables. */
__attribute__((no_sanitize("address"))) static void copy_bytes(volatile char *to, const char *from,
							       size_t size)
{
	while (size--)
		*to++ = *(from ? from++ : "");
}

/* The first call saves them. */
void in_process_reset(void)
{
	static char *saved;
	size_t size = (size_t)(__stop_iprof_data - __start_iprof_data);
	uintptr_t page = (uintptr_t)getpagesize();
	char *pages = __start_iprof_bss + -(uintptr_t)__start_iprof_bss % page;
	char *rest = __stop_iprof_bss - (uintptr_t)__stop_iprof_bss % page;

	if (!saved)
		copy_bytes(saved = __real_malloc(size), __start_iprof_data, size);
	copy_bytes(__start_iprof_data, saved, size);
	/* Those that start as zeros are megabytes, of which a run touches little. */
	copy_bytes(__start_iprof_bss, NULL, (size_t)(pages - __start_iprof_bss));
	if (madvise(pages, (size_t)(rest - pages), MADV_DONTNEED))
		abort();
	copy_bytes(rest, NULL, (size_t)(__stop_iprof_bss - rest));
}

void in_process_run(void (*function)(char **words), char **words)
{
	int first_free_file = open("/dev/null", O_RDONLY);

	close(first_free_file);
	json_set_alloc_funcs(malloc, free);
	optind = 0;
	is_running = true;
	if (!setjmp(end_of_run))
		function(words);
	while (handler_count)
		exit_handlers[--handler_count]();
	is_running = false;
	release_resources();
	closefrom(first_free_file);
	in_process_reset();
}
/* NOLINTEND(bugprone-reserved-identifier) */
