/*
 * An ended thread leaves the rest of its trace file to the next new thread, which starts a packet
 * of its own there. So a short thread costs a header and its events, and no file.
 */
#pragma once

#include "utils/sinks/events/stream.h"

/* These two need the tracer's lock. A thread takes over before it reads the time for an event,
 * since time must not go back within a file. */
void stream_hand_over(struct stream *ended);
void stream_take_over(struct stream *stream);

/* Starts the thread's first packet in a file that it took over. False if it has no such room. */
bool stream_continue_file(struct stream *stream, size_t needed);

/* Its own id at first, and a new one once the files of that have gone to another thread. */
uint32_t stream_id_of_files(struct stream *stream);

/* In a forked child. */
void streams_forget_spare_files(void);
