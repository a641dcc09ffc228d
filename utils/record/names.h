/* Names are kept once, and reach the counter file when a record first refers to them. */
#pragma once

#include "utils/base/compiler.h"
#include "utils/format/counters.h"

struct name;

/* Never NULL: past the limit on their total size, all new names are "(other names)". */
struct name *name_intern(const char *text) SHARED(name_intern);
/* Likewise, with a limit of their own. */
struct name *name_intern_annotation(const char *text) SHARED(name_intern_annotation);
/* Likewise, for Python's functions and files. */
struct name *name_intern_source(const char *text);
/* With no limit: for the names of functions and devices, and those that the caller limits. */
struct name *name_intern_api(const char *text) SHARED(name_intern_api);
const char *name_text(const struct name *name) SHARED(name_text);
/* The name's offset in the counter file, or 0 if there is no room. Needs the tracer's lock. */
uint32_t name_offset(struct name *name);

/* What the filter made of a kernel's name. */
enum filter_result { FILTER_UNDECIDED, FILTER_KEPT, FILTER_DROPPED };
enum filter_result name_filter_result(const struct name *name);
void name_set_filter_result(struct name *name, enum filter_result filter_result);

/* Stores, once, that the tracer cannot see something to do with this function. */
void name_note_gap(const char *function, enum gap_kind kind) SHARED(name_note_gap);
/* Stores it even if it is known. NULL if there is no room. Needs the tracer's lock. */
struct gap_record *name_add_gap(struct name *name, enum gap_kind kind);
/* Stores, once, a sentence for the report's notes. */
__attribute__((format(printf, 2, 3))) void name_note_sentence(enum gap_kind kind,
							      const char *format, ...)
	SHARED(name_note_sentence);
#define name_remark(...) name_note_sentence(GAP_REMARK, __VA_ARGS__)
/* For what was not recorded past a limit, which makes the run incomplete. */
#define name_remark_on_limit(...) name_note_sentence(GAP_LIMIT, __VA_ARGS__)
