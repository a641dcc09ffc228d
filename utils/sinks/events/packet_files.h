/* The files of a thread's stream: their sizes and names, and a ring's dropping of the oldest. */
#pragma once

#include "utils/sinks/events/stream.h"

/* Goes on in a new file with that much room. On failure the stream keeps its file and the errno. */
bool packet_file_start(struct stream *stream, size_t needed);
/* The next event starts a new file. */
void packet_file_close(struct stream *stream);
