/* Tells a trace which programs and kernel objects were made from the same. */
#pragma once

#include <stddef.h>

#include "utils/device/ended_call.h"
#include "utils/format/counters.h"

/* These add to a hash, which starts as 0 and is never 0 again. A NULL text is an empty one. */
uint64_t build_hash(uint64_t so_far, const void *data, size_t size) SHARED(build_hash);
uint64_t build_hash_text(uint64_t so_far, const char *text) SHARED(build_hash_text);

static inline uint64_t build_hash_word(uint64_t so_far, uint64_t word)
{
	return build_hash(so_far, &word, sizeof(word));
}

/* The hash that a program or a module was made with; 0 forgets it, and is the answer for others. */
void build_remember(const void *program, uint64_t hash) SHARED(build_remember);
uint64_t build_recall(const void *program) SHARED(build_recall);

void build_report_program(const struct ended_call *call, uint64_t hash)
	SHARED(build_report_program);
void build_report_kernel(const struct ended_call *call, const void *program, const char *name)
	SHARED(build_report_kernel);
