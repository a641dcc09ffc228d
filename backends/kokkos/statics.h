/* An object's variables that start as zeros. Kokkos' callbacks are among them, with no symbol. */
#pragma once

#include "utils/base/objects.h"

/* Those of their words that looked like pointers at one moment. */
struct saved_statics {
	uintptr_t object_base;
	struct saved_word {
		const uintptr_t *address;
		uintptr_t value;
	} * words;
	size_t count, capacity;
};

/* False if there is no memory for them. Either way they need statics_free(). */
bool statics_save(struct saved_statics *saved, const struct object *object);
void statics_free(struct saved_statics *saved);
/* Where that object now has these two words, one after the other; or NULL. */
uintptr_t *statics_find(const struct saved_statics *saved, uintptr_t first, uintptr_t second);
/* If any of the `count` words at `place` was a pointer, they all get their old values back. */
bool statics_restore(const struct saved_statics *saved, uintptr_t *place, size_t count);
