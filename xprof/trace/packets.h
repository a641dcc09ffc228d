#pragma once

#include "xprof/read/run.h"
#include "xprof/trace/event.h"

/* Visits the events of our own recorder in time order, and adds what is damaged to the run. */
void packets_read(struct run *run, const struct schema *schema, event_visitor *visit,
		  void *context);
