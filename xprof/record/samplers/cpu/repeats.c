#include "xprof/record/samplers/cpu/repeats.h"

#include <stdlib.h>
#include <string.h>

#define PLACE_BITS 13

static struct repeat {
	uint64_t layout, pc, sp, stack_size;
	struct raw_stack *stack;
	size_t count;
	struct return_slot *slots;
} repeats[1 << PLACE_BITS];

static struct repeat *place_of(const struct address_space *space,
			       const struct sample_record *sample)
{
	uint64_t hash = stack_id_add(stack_id_add(space->layout, sample->registers[PLACE_OF_PC]),
				     sample->registers[PLACE_OF_SP]);

	return &repeats[hash >> (64 - PLACE_BITS)];
}

struct raw_stack *repeats_find(const struct address_space *space,
			       const struct sample_record *sample)
{
	const struct repeat *known = place_of(space, sample);

	if (known->layout != space->layout || known->pc != sample->registers[PLACE_OF_PC] ||
	    known->sp != sample->registers[PLACE_OF_SP] || known->stack_size != sample->stack_size)
		return NULL;
	for (size_t i = 0; i < known->count; i++)
		if (memcmp(sample->stack + known->slots[i].offset, &known->slots[i].address,
			   sizeof(uint64_t)) != 0)
			return NULL;
	return known->stack;
}

void repeats_remember(const struct address_space *space, const struct sample_record *sample,
		      const struct unwound *unwound, struct raw_stack *stack)
{
	struct repeat *place = place_of(space, sample);
	size_t size = unwound->slot_count * sizeof(*unwound->slots);

	/* Some return address was in a register. */
	if (unwound->slot_count + 1 != unwound->count)
		return;

	struct return_slot *slots = realloc(place->slots, size + 1);

	if (slots)
		*place = (struct repeat){ space->layout,
					  sample->registers[PLACE_OF_PC],
					  sample->registers[PLACE_OF_SP],
					  sample->stack_size,
					  stack,
					  unwound->slot_count,
					  memcpy(slots, unwound->slots, size) };
}
