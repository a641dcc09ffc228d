/*
 * Calls and callbacks that are left without returning. A long jump, an exception and a cancellation
 * are seen as they happen. Anything else, such as a switch of fibers, shows only at a later call.
 */
#pragma once

#include "utils/record/guard.h"

/*
 * Has the unwinder call leaving_unwinds_callback() when it removes this function's frame. That
 * costs nothing until then, and unlike a cleanup it needs no library. stub_macros.h has the
 * pointer.
 */
#ifdef __GCC_HAVE_DWARF2_CFI_ASM
#define CALLBACK_MAY_BE_UNWOUND() __asm__(".cfi_personality 0x9b, personality_of_callbacks")
#else
#define CALLBACK_MAY_BE_UNWOUND() (void)0
#endif

int leaving_unwinds_call(int version, int actions) SHARED(leaving_unwinds_call);
int leaving_unwinds_callback(int version, int actions) SHARED(leaving_unwinds_callback);

/* Before a jump to a frame with this stack pointer. */
void leaving_jumps_to(uintptr_t stack_pointer);
/* For a call that finds the guard up. True if the guarded call is over, and the guard now down. */
bool leaving_has_happened(unsigned backend, uintptr_t frame, const void *caller);

extern bool (*leaving_cleanups[BACKEND_COUNT])(void) SHARED(leaving_cleanups);

/* `drop_locks` drops the locks that a left call may hold, and says whether records were being
 * changed.
 */
static inline void leaving_set_cleanup(const struct backend *backend, bool (*drop_locks)(void))
{
	if (unlikely(!__atomic_load_n(&leaving_cleanups[backend->index], __ATOMIC_RELAXED)))
		__atomic_store_n(&leaving_cleanups[backend->index], drop_locks, __ATOMIC_RELAXED);
}
