#pragma once

/* Not inlined, cloned or merged with a function like it. */
#if defined(__clang__)
#define OWN_FRAME __attribute__((noinline))
#else
#define OWN_FRAME __attribute__((noipa))
#endif

/* After a call, it keeps that from becoming a jump. */
#define STAY() __asm__ volatile("")

static inline __attribute__((always_inline)) void spin(long rounds)
{
	for (unsigned long state = 1; rounds--;) {
		state = state * 6364136223846793005 + 1;
		__asm__ volatile("" : "+r"(state));
	}
}
