/*
 * THAPI_PROBE(provider, name, arguments...) is a static probe with 0 to 12 arguments. What it
 * becomes is chosen when the program is compiled:
 *
 *     by default        nothing; the arguments are not evaluated
 *     -DTHAPI_USE_SDT   a SystemTap probe, for gdb, perf, bpftrace and stap; needs <sys/sdt.h>
 *     -DTHAPI_USE_UST   the LTTng-UST tracepoint provider:name; include the header that
 *                       lttng-gen-tp made of your .tp file. LTTng allows it 10 arguments.
 */
#ifndef THAPI_PROBE_H
#define THAPI_PROBE_H

/* clang-format off */
#define THAPI_PROBE_PICK_(provider, name, a, b, c, d, e, f, g, h, i, j, k, l, chosen, ...) chosen

#if defined(THAPI_USE_SDT) && defined(THAPI_USE_UST)
#error "THAPI_USE_SDT and THAPI_USE_UST exclude each other"

#elif defined(THAPI_USE_SDT)
#include <sys/sdt.h>

#define THAPI_PROBE(...) \
	do { \
		THAPI_PROBE_PICK_(__VA_ARGS__, STAP_PROBE12, STAP_PROBE11, STAP_PROBE10, STAP_PROBE9, \
			STAP_PROBE8, STAP_PROBE7, STAP_PROBE6, STAP_PROBE5, STAP_PROBE4, STAP_PROBE3, \
			STAP_PROBE2, STAP_PROBE1, STAP_PROBE, 0)(__VA_ARGS__); \
	} while (0)

#elif defined(THAPI_USE_UST)
#include <lttng/tracepoint.h>

#ifdef lttng_ust_tracepoint
#define THAPI_PROBE(...) lttng_ust_tracepoint(__VA_ARGS__)
#else
#define THAPI_PROBE(...) tracepoint(__VA_ARGS__)
#endif

#else
/* The arguments are mentioned, so that a variable that only a probe uses draws no warning. */
#define THAPI_PROBE_MENTION_(provider, name, a, b, c, d, e, f, g, h, i, j, k, l, ...) \
	(void)(a), (void)(b), (void)(c), (void)(d), (void)(e), (void)(f), \
	(void)(g), (void)(h), (void)(i), (void)(j), (void)(k), (void)(l)
#define THAPI_PROBE(...) \
	(0 ? (THAPI_PROBE_MENTION_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)) : (void)0)
#endif
/* clang-format on */

#endif
