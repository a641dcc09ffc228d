/* Tells the report when times from events are likely to mislead. */
#pragma once

#include "backends/cuda/contexts.h"

/* For a kernel or graph that events have timed. Needs the tracer's lock. */
void cuda_accuracy_add(struct cuda_device *device, bool is_graph, const struct device_times *times);
void cuda_accuracy_note_graph(void);
void cuda_accuracy_note_dependent_launch(void);
void cuda_accuracy_reset_in_child(void);
