/*
 * The tracer's handlers for fork. They are registered before anybody else's, so they run last
 * before a fork and first after it, and no lock of ours is held while another handler runs.
 */
#pragma once

#include <stdbool.h>

#include "utils/base/compiler.h"
#include "utils/base/handle_map.h"

/*
 * Lists a function that drops a module's state in a forked child. The linker gathers the list, so
 * it is whole before any constructor runs. The functions run in no set order, under the tracer's
 * lock, and may neither allocate nor free: the allocator's own handler has not run yet.
 */
#define RESET_AFTER_FORK(function)                                                             \
	__attribute__((used, section("fork_resets"))) static void (*listed_##function)(void) = \
		function

/* For a backend, which is a library apart, or a module with a lock of its own. */
struct fork_part {
	int *lock;		/* or NULL; taken before the tracer's */
	void (*in_child)(void); /* or NULL; after the resets, and under their rules */
	struct fork_part *next;
	bool is_listed;
};

/* From a part's first use on. Further calls do nothing. */
void fork_add_part(struct fork_part *part) SHARED(fork_add_part);
/* In place of free() in the child. The memory stays reachable, so no leak checker reports it. */
void fork_abandon(void *memory) SHARED(fork_abandon);
/* Likewise in place of handle_map_clear(), for the map and all that its values lead to. */
void fork_abandon_map(struct handle_map *map) SHARED(fork_abandon_map);

/* For lifecycle.c. With `is_child` false the parent goes on. */
void fork_take_locks(void);
void fork_drop_locks(bool is_child);
