/*
 * The one lock over the tracer's shared state. A thread may take it again. It is never held across
 * a call into a runtime or the dynamic linker, since both can call back into us.
 */
#pragma once

#include <stdbool.h>

void tracer_lock(void);
void tracer_unlock(void);
bool tracer_lock_is_mine(void);
