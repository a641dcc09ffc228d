/* Where a sampled process has its code, and the unwinding of its samples. */
#pragma once

#include "utils/format/stacks.h"
#include "xprof/record/samplers/cpu/rings.h"
#include "xprof/store/run/stacks.h"

/* Starts as zeros. */
struct address_space {
	struct mapping *mappings; /* the newest first */
	struct Dwfl *unwinder;
	uint64_t layout; /* no other space, and no earlier state of this one, has the same */
};

struct unwound {
	uint64_t id;
	size_t count;
	struct raw_frame frames[STACK_MAX_DEPTH];
	/* Where in the sample its return addresses were. */
	size_t slot_count;
	struct return_slot {
		uint64_t offset, address;
	} slots[STACK_MAX_DEPTH];
};

void address_space_map(struct address_space *space, uint64_t start, uint64_t size,
		       uint64_t file_offset, const char *path);
void address_space_copy(struct address_space *to, const struct address_space *from);
void address_space_clear(struct address_space *space);

/* The result holds until the next call. */
const struct unwound *address_space_unwind(struct address_space *space,
					   const struct sample_record *sample);
