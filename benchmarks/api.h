/* What the benchmark programs ask of an API. Each is linked with one of the files that have it. */
#pragma once

#include <stdbool.h>

#define MAX_BATCH 1000

void api_prepare_calls(void);
void api_make_cheapest_calls(long count);

/* With `timed` the program reads each launch's device times, as one that profiles itself does. */
void api_prepare_launches(bool timed);
void api_launch_and_wait(long batch, bool timed);
