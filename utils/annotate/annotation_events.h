/* The annotations' and publishers' events of utils/format/tracer_schema.json. */
#pragma once

#include "headers/thapi_subscriber.h"
#include "utils/annotate/open_ranges.h"

/* Fills in the range's start, stream and thread. */
void event_range_start(struct open_range *range);
void event_range_end(const struct open_range *range, uint64_t ticks);
void event_range_path(const struct open_range *range, bool is_of_other_thread, uint32_t id,
		      uint32_t outer);
void event_mark(const struct label *label);
void event_print(const struct thapi_value *value, const char *text, const char *file,
		 unsigned line);
void event_published(const struct thapi_event *event, const char *type, const char *arguments,
		     const char *metadata);
