/* Loads the subscribers, and offers each stream to them. None of it may have the tracer's lock. */
#pragma once

#include "utils/record/backend.h"
#include "utils/sinks/subscribers/channel.h"

/* NULL in a run without subscribers. */
extern struct channel *device_channel SHARED(device_channel);
extern HIDDEN struct channel *annotation_channel;

/* From the tracer's constructor: then a plugin's static objects outlive the program's. */
void plugins_load(void);
/* Before a backend's first event, or with NULL an annotation's. */
void plugins_start(const struct backend *backend);
/* NULL when out of memory. */
struct channel *plugins_open_channel(const char *name);
void plugins_finish(void);
