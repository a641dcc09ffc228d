#include "utils/format/demangle.h"

#include <setjmp.h>
#include <stdbool.h>
#include <string.h>

#include "config.h"

#define HAVE_DECL_BASENAME 1 /* or libiberty declares its own */
#if !defined(HAVE_LIBIBERTY)
/* The same demangler, as g++ has it. It refuses names over 1 kB. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __gcclibcxx_demangle_callback(const char *name, void (*append)(const char *, size_t, void *),
				  void *data);
#elif defined(HAVE_LIBIBERTY_DEMANGLE_H)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

#define LONGEST_MANGLED (16u << 10)
/* A short name can expand exponentially. */
#define LONGEST_DEMANGLED (1u << 20)

struct output {
	char text[LONGEST_DEMANGLED];
	size_t length;
	jmp_buf too_long;
};

static void append(const char *piece, size_t size, void *data)
{
	struct output *output = data;

	if (size > sizeof(output->text) - output->length)
		longjmp(output->too_long, 1);
	memcpy(output->text + output->length, piece, size);
	output->length += size;
}

static bool demangle_into(const char *name, struct output *output)
{
#ifdef HAVE_LIBIBERTY
	/* Its own limit of 1 kB is too low for templates. */
	return cplus_demangle_v3_callback(name, DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT,
					  append, output);
#else
	return !__gcclibcxx_demangle_callback(name, append, output);
#endif
}

char *thapi_demangle(const char *name)
{
	/* SYCL names a kernel by the symbol of its type's name. */
	static const char sycl_prefix[] = "typeinfo name for ";
	struct output output;

	if (strncmp(name, "_Z", 2) != 0 || strlen(name) > LONGEST_MANGLED)
		return NULL;
	output.length = 0;
	/* The callback form allocates nothing, so leaving it by a jump is safe. */
	if (setjmp(output.too_long))
		return NULL;
	if (!demangle_into(name, &output))
		return NULL;

	size_t skipped = strncmp(name, "_ZTS", 4) != 0 || output.length < sizeof(sycl_prefix)
				 ? 0
				 : sizeof(sycl_prefix) - 1;

	return strndup(output.text + skipped, output.length - skipped);
}
