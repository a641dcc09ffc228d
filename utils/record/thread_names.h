/* The names that the application gives its threads. */
#pragma once

#include "utils/base/compiler.h"
#include "utils/format/counters.h"

/* All zeros for a thread that has not been looked at. */
struct thread_name {
	char text[THREAD_NAME_SIZE];
};

/* Both store the name if it is no longer the `known` one. They need the tracer's lock. */
void thread_name_note_own(struct thread_name *known, uint32_t tid);
void thread_name_note_other(struct thread_name *known, uint32_t tid);

/* A name from an annotation, of any length and for any thread. It takes the lock. */
void thread_name_give(uint32_t tid, const char *name) SHARED(thread_name_give);
