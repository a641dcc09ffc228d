/*
 * An ended thread leaves the rest of its trace file to the next new thread, which starts a packet
 * of its own there. So a short thread costs a header and its events, and no file.
 */
#pragma once

#include "utils/sinks/events/stream.h"

/* Before the first event. */
void streams_prepare(void);

/* Starts the thread's first packet in a file that it took over. False if it has no such room. */
bool stream_continue_file(struct stream *stream, size_t needed);

/* Its own id at first, and a new one once the files of that have gone to another thread. */
uint32_t stream_id_of_files(struct stream *stream);
