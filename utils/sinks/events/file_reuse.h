/*
 * An ended thread leaves the rest of its trace file to the next new thread, which starts a packet
 * of its own there. So a short thread costs a header and its events, and no file.
 */
#pragma once

#include "utils/sinks/events/stream.h"

/* These two need the tracer's lock. The first returns false if the file is not kept. The second
 * comes before the thread reads the time for an event, since time must not go back in a file. */
bool file_reuse_offer(struct stream *ended);
void file_reuse_take(struct stream *stream);

/* Starts the thread's first packet in a file that it took. False if it has no such room. */
bool file_reuse_start_packet(struct stream *stream, size_t needed);
