#pragma once

#include <stdio.h>

#include "xprof/trace/trace.h"

void timeline_write(const struct trace *trace, FILE *stream);
