/* Most samples repeat an earlier one, which is cheaper to recognise than to unwind. */
#pragma once

#include "xprof/record/samplers/cpu/address_space.h"

/* The stack of an earlier sample with the same program counter,
 * stack pointer and return addresses, or NULL. */
struct raw_stack *repeats_find(const struct address_space *space,
			       const struct sample_record *sample);
void repeats_remember(const struct address_space *space, const struct sample_record *sample,
		      const struct unwound *unwound, struct raw_stack *stack);
