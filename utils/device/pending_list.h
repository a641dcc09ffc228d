/* The lists of pending commands, for pending.c. Everything here needs the tracer's lock. */
#pragma once

#include "utils/base/pool.h"
#include "utils/device/pending.h"

struct pending {
	struct pool_link link;
	struct pending *previous;
	struct pending *next;
	struct pending_queue *queue;
	struct timer timer;
	struct submission submission;
	unsigned pollers;
	bool recorded;
};

/* Fills in the links and the timer. NULL when out of memory. */
struct pending *pending_list_append(struct pending_queue *queue, const struct timer *timer);
void pending_list_remove(struct pending *pending);
/* For a command that was removed, and whose event was released. */
void pending_list_recycle(struct pending *pending);
struct pending *pending_list_find(const void *shared_event);

/* The queues that are not empty. When one empties, the last takes its place. */
size_t pending_list_queue_count(void);
struct pending_queue *pending_list_queue(size_t index);
