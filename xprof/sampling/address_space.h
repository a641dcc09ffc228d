/* Where a sampled process has its code, and the unwinding of its samples. */
#pragma once

#include "utils/format/stacks.h"
#include "xprof/sampling/rings.h"
#include "xprof/stacks/stacks.h"

/* Starts as zeros. */
struct address_space {
	struct mapping *mappings; /* the newest first */
	struct Dwfl *unwinder;
};

void address_space_map(struct address_space *space, uint64_t start, uint64_t size,
		       uint64_t file_offset, const char *path);
void address_space_copy(struct address_space *to, const struct address_space *from);
void address_space_clear(struct address_space *space);

/* Fills in the frames and the id of the sample's stack, and returns its depth. */
size_t address_space_unwind(struct address_space *space, const struct sample_record *sample,
			    struct raw_frame frames[STACK_MAX_DEPTH], uint64_t *id);
