/* The names that the application gave its queues. A handle may serve several in turn. */
#pragma once

#include "xprof/store/run/run.h"

void queue_names_add(struct run *run, uint32_t pid, const struct queue_name_record *record,
		     const char *name);
/* Of the queue that had the handle at that time, or NULL. */
const char *queue_names_find(const struct run *run, uint32_t pid, uint64_t handle, uint64_t ticks);
