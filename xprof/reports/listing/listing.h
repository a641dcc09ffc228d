#pragma once

#include <stdio.h>

#include "xprof/store/trace/trace.h"

/* A line for each event, in time order. It stops when the stream fails, as a closed pipe does. */
void listing_print(const struct trace *trace, FILE *stream);
