/* Tells the mover which processes have ended, by the ids that they knew themselves by. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Call in iprof, which is older than any process of the run. */
void ended_prepare(void);
/* Call after listing the files to ask about, since a process that starts later may look ended. */
void ended_look_again(void);
/* False when in doubt, as when another process has the same id in its namespace. */
bool process_has_ended(uint32_t pid);
