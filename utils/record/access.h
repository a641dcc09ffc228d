/*
 * A process that changes its user or root directory can no longer open the run's files, and nor can
 * the programs that it starts. This hooks the functions that make such changes.
 */
#pragma once

void access_prepare(void);
void access_note_exit(void);
