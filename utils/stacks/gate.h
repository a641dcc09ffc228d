/* Decides whether a thread may run libunwind, which takes locks and much stack. A fork waits until
 * no thread is in it. */
#pragma once

#include <stdbool.h>

/* False if the thread has too little stack left, or the process cannot unwind at all. */
bool gate_enter(void);
void gate_leave(void);

/* With the tracer's lock.
 * No child may start with a lock of libunwind's or the dynamic linker's taken. */
void gate_before_fork(void);
void gate_after_fork(bool is_child);
