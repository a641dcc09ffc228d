/* The names that the application gives its queues. Only a timeline shows them. */
#pragma once

#include "utils/base/compiler.h"

/* Stands for each queue that queue_name_as_default() was called for. */
#define DEFAULT_QUEUES ((const void *)1)

/* These keep errno. `queue` is as in a `struct command`. */
void queue_name_set(const void *queue, const char *name) SHARED(queue_name_set);
void queue_name_as_default(const void *queue) SHARED(queue_name_as_default);
/* Before the queue is destroyed: the next one with its handle does not have its name. */
void queue_name_end(const void *handle) SHARED(queue_name_end);

/* The identity of a queue that has one handle in all threads, and is each thread's own. */
const void *queue_of_this_thread(void) SHARED(queue_of_this_thread);
