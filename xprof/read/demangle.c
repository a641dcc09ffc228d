#include "xprof/read/demangle.h"

#include <setjmp.h>
#include <string.h>

#include "config.h"
#include "xprof/memory.h"

#define HAVE_DECL_BASENAME 1 /* or libiberty declares its own */
#ifdef HAVE_LIBIBERTY_DEMANGLE_H
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

/* libiberty's own limit of 1 kB is too low for templates. It needs stack in proportion to a name.
 */
#define LONGEST_MANGLED (16u << 10)
/* A short name can expand exponentially. */
#define LONGEST_DEMANGLED (1u << 20)

static char text[LONGEST_DEMANGLED];
static size_t length;
static jmp_buf too_long;

static void append(const char *piece, size_t size, void *unused)
{
	(void)unused;
	if (size > sizeof(text) - length)
		longjmp(too_long, 1);
	memcpy(text + length, piece, size);
	length += size;
}

const char *demangle(const char *name)
{
	if (strncmp(name, "_Z", 2) != 0 || strlen(name) > LONGEST_MANGLED)
		return name;
	length = 0;
	/* The callback form allocates nothing, so leaving it by a jump is safe. */
	if (setjmp(too_long))
		return name;
	if (!cplus_demangle_v3_callback(name, DMGL_PARAMS | DMGL_ANSI | DMGL_NO_RECURSE_LIMIT,
					append, NULL))
		return name;

	/* SYCL names a kernel by the symbol of its type's name. */
	static const char sycl_prefix[] = "typeinfo name for ";
	size_t skipped = strncmp(name, "_ZTS", 4) != 0 || length < sizeof(sycl_prefix)
				 ? 0
				 : sizeof(sycl_prefix) - 1;

	return copy_text(text + skipped, length - skipped);
}
