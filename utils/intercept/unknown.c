#include "utils/intercept/unknown.h"

#include "utils/base/forks.h"
#include "utils/base/lock.h"
#include "utils/record/names.h"

/* Each entry of unknown_entries.S adds one to its slot's counter, and jumps to its function. */
struct slot {
	uint64_t *calls;
	void *real;
	struct name *name;
	uint64_t unrecorded_calls;
};

_Static_assert(sizeof(struct slot) == UNKNOWN_SLOT_SIZE, "the entries' layout");

extern HIDDEN const char unknown_entries[UNKNOWN_ENTRIES][UNKNOWN_ENTRY_SIZE];
HIDDEN struct slot unknown_slots[UNKNOWN_ENTRIES];
static unsigned slot_count;

void *unknown_function(const char *name, void *real)
{
	struct name *interned = name_intern_api(name);
	unsigned i = 0;

	tracer_lock();
	while (i < slot_count &&
	       (unknown_slots[i].real != real || unknown_slots[i].name != interned))
		i++;
	if (i == slot_count && i < UNKNOWN_ENTRIES) {
		struct gap_record *gap = name_add_gap(interned, GAP_UNKNOWN_CALLS);
		struct slot *slot = &unknown_slots[slot_count++];

		*slot = (struct slot){ gap ? &gap->calls : &slot->unrecorded_calls, real, interned,
				       0 };
	}
	tracer_unlock();
	if (i < UNKNOWN_ENTRIES)
		return (void *)unknown_entries[i];
	name_note_gap(name, GAP_UNKNOWN_FUNCTION);
	return real;
}

static void reset_in_child(void)
{
	for (struct slot *slot = unknown_slots; slot < unknown_slots + slot_count; slot++)
		slot->calls = &slot->unrecorded_calls;
}
RESET_AFTER_FORK(reset_in_child);
