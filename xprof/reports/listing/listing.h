/* A line for each event, in time order. It stops when the stream fails, as a closed pipe does. */
#pragma once

#include "xprof/model/spans/spans.h"

struct span_consumer listing_begin(const struct trace *trace, FILE *stream);
/* Takes the consumer's state. */
void listing_end(void *state);
