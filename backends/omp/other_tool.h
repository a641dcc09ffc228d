/*
 * The program's own tool. A runtime starts only one, so ours starts the one that it displaces, and
 * passes on the callbacks that both want. The others reach it straight from the runtime.
 */
#pragma once

#include <stdbool.h>

#include "backends/omp/ompt.h"
#include "utils/base/compiler.h"

/* tool_search.c. Starts the tool that the runtime at `caller` would have; NULL if there is none. */
struct ompt_tool *other_tool_start(unsigned version, const char *runtime, const void *caller);

/* `own` has our callbacks, by number, and they are registered already. `tool` may be NULL. */
void other_tool_initialize(struct ompt_tool *tool, void *const *own, ompt_lookup *lookup,
			   int initial_device);
void other_tool_finalize(void);

/* NULL unless it runs. */
extern HIDDEN struct ompt_tool *other_tool;
/* Those that it has registered, by number. */
extern HIDDEN void *other_callbacks[OMPT_CALLBACK_LIMIT];

/* Calls its callback, if it has one, as a function of the type of ours. */
#define PASS_ON(which, ours, ...)                                                   \
	do {                                                                        \
		__typeof__(ours) *theirs =                                          \
			__atomic_load_n(&other_callbacks[which], __ATOMIC_RELAXED); \
		if (theirs)                                                         \
			theirs(__VA_ARGS__);                                        \
	} while (0)

/* For a tool of OpenMP 5.0, whose callbacks a runtime drops in favour of our newer ones. */
void other_tool_give_old_target(int kind, int endpoint, int device, void *task, uint64_t *target,
				const void *code);
void other_tool_give_old_data_op(const uint64_t *target, int kind, void *source, int source_device,
				 void *destination, int destination_device, size_t bytes,
				 const void *code);
void other_tool_give_old_submit(const uint64_t *target, unsigned teams);
