/* Puts what was found in one rank into an explanation, in nanoseconds. */
#pragma once

#include "xprof/model/explain/pieces.h"

struct window;

/* With their longest gaps. */
void results_add_traced_devices(struct explanation *explanation, const struct window *window);
void results_add_counted_devices(struct explanation *explanation, const struct run *run);
void results_add_path(struct explanation *explanation, const struct window *window);
