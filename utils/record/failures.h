/* Failed calls: their count in their row, and their time by status in records apart. */
#pragma once

#include "utils/base/compiler.h"
#include "utils/format/counters.h"

struct backend;

/* For a call that fails by returning NULL. */
#define STATUS_OF_NULL INT64_MIN

/* Keeps errno. It takes the tracer's lock only for a status that is new to the row. */
void failure_count(const struct backend *backend, struct counter_row *row, int64_t status,
		   uint64_t ticks) SHARED(failure_count);
