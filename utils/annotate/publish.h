/* The events of libraries. The functions are those of thapi_subscriber.h. */
#pragma once

#include "headers/thapi_subscriber.h"

struct thapi_stream *publish_open_stream(const char *name);
uint64_t publish(struct thapi_stream *stream, int type, struct thapi_point *point, uint64_t id,
		 uint64_t parent, const struct thapi_value *arguments, unsigned count);
