/* How the public headers reach the tracer, if there is one. Programs do not include this. */
#ifndef THAPI_TRACER_H
#define THAPI_TRACER_H

#include <stddef.h>
#include <stdint.h>

#define THAPI_INLINE_ static __inline__ __attribute__((unused))
#define THAPI_WEAK_ __attribute__((weak, visibility("default")))

/* Without -fPIC the linker would settle a plain weak reference as zero;
 * one in the GOT stays open. */
#if defined(__x86_64__) && !defined(__PIC__)
#define THAPI_LOAD_(symbol) \
	"mov{q " symbol "@GOTPCREL(%%rip), %0| %0, QWORD PTR " symbol "@GOTPCREL[rip]}"
#elif defined(__aarch64__) && !defined(__PIC__)
#define THAPI_LOAD_(symbol) "adrp %0, :got:" symbol "\n\tldr %0, [%0, :got_lo12:" symbol "]"
#endif

#ifdef THAPI_LOAD_
#define THAPI_FIND_(symbol)                                                                 \
	__extension__({                                                                     \
		__typeof__(&(symbol)) thapi_found_;                                         \
		__asm__(".weak " #symbol "\n\t" THAPI_LOAD_(#symbol) : "=r"(thapi_found_)); \
		thapi_found_;                                                               \
	})
#else
#define THAPI_FIND_(symbol) (&(symbol))
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum thapi_kind {
	THAPI_SIGNED,
	THAPI_UNSIGNED,
	THAPI_REAL,
	THAPI_POINTER,
	THAPI_TEXT,
	THAPI_CHARACTER /* in as.integer */
};

struct thapi_value {
	const char *name;
	const char *type; /* as it is written in C */
	enum thapi_kind kind;
	union {
		int64_t integer;
		uint64_t natural;
		double real;
		const void *pointer;
		const char *text;
	} as;
};

THAPI_WEAK_ void thapi_tracer_range_push(const char *name, size_t length);
THAPI_WEAK_ void thapi_tracer_range_pop(void);
/* For ranges that need not nest. The caller chooses the ids, from 1 up. */
THAPI_WEAK_ void thapi_tracer_range_start(uint64_t id, const char *name, size_t length);
THAPI_WEAK_ void thapi_tracer_range_end(uint64_t id);
THAPI_WEAK_ void thapi_tracer_mark(const char *name, size_t length);
/*
 * `expressions` has commas between them. From C++, a value's type, and its name if it is an
 * enumeration's, are a __PRETTY_FUNCTION__ whose last template argument is the type or enumerator.
 */
THAPI_WEAK_ void thapi_tracer_print(const char *file, unsigned line, const char *expressions,
				    const struct thapi_value *values, unsigned count);

#ifdef __cplusplus
}
#endif

#endif
