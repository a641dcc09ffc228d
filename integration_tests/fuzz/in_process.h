/* Runs iprof's code many times in one process, though it ends by exit() and frees little. */
#pragma once

/* Gives iprof's variables the values that they had at the first call. */
void in_process_reset(void);
/* Afterwards they are reset, and the function's memory and files are released. */
void in_process_run(void (*function)(char **words), char **words);
