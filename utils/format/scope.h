/* What the user chose to keep. The application judges by it, and so does a replay. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "utils/base/compiler.h"
#include "utils/format/counters.h"

#define ALL_DIRECTIONS ((1u << DIRECTION_COUNT) - 1)
#define SCOPE_MAX_GLOBS 63
#define SCOPE_TRANSFER_MATCHED (1ull << SCOPE_MAX_GLOBS)

enum glob_use { GLOB_KERNELS = 'k', GLOB_EXCLUDED_KERNELS = 'x', GLOB_CAPTURE_RANGE = 'r' };

/* All zeros keeps everything. */
struct scope {
	uint64_t matched; /* a bit for each glob, and one for the transfers; set atomically */
	uint64_t min_transfer;
	uint32_t dropped_directions; /* a bit for each */
	uint32_t unused;
	char globs[3784]; /* each is its use, its text and a NUL; one more NUL ends them */
};

static inline const char *scope_next_glob(const char *glob)
{
	return glob + __builtin_strlen(glob) + 1;
}

#define FOR_EACH_GLOB(glob, scope) \
	for (const char *(glob) = (scope)->globs; *(glob); (glob) = scope_next_glob(glob))

bool scope_has(const struct scope *scope, enum glob_use use);
bool scope_filters_transfers(const struct scope *scope) SHARED(scope_filters_transfers);
bool scope_filters_work(const struct scope *scope);

bool scope_would_keep_transfer(const struct scope *scope, enum direction direction, uint64_t bytes)
	SHARED(scope_would_keep_transfer);

/* As --kernels does: also without a function's result and parameters. */
bool scope_glob_matches(const char *glob, const char *demangled_name);

/* These note what matched. */
bool scope_keeps_transfer(struct scope *scope, enum direction direction, uint64_t bytes);
bool scope_keeps_kernel(struct scope *scope, const char *demangled_name);
bool scope_captures(struct scope *scope, const char *range_name);
