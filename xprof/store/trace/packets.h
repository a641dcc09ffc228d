#pragma once

#include "xprof/store/run/run.h"
#include "xprof/store/trace/event.h"

/* Visits the events of our own recorder in time order, and adds what is damaged to the run. */
void packets_read(struct run *run, const struct schema *schema, event_visitor *visit,
		  void *context);
