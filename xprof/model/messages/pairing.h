/* Pairs each send with its receive, over all ranks of a job.
 *
 * Ranks are read one at a time, so an end may wait long for its partner. Ends therefore go to
 * temporary files, by a hash that partners share, and the files are paired one by one. */
#pragma once

#include "xprof/model/spans/spans.h"

struct message_end {
	struct span_message message;
	uint64_t bytes;
	uint64_t ns;	/* on the job's axis */
	uint64_t place; /* the caller's own, such as a track */
	bool is_receive;
};

/* One of the two is NULL for an end that has no partner. */
typedef void pair_visitor(const struct message_end *send, const struct message_end *receive,
			  void *context);

/* Its memory is in no arena. */
struct pairing *pairing_create(void);
void pairing_add(struct pairing *pairing, const struct message_end *end);
/* For a send that was cancelled at `end->ns`. It is dropped. Those that its rank posted meanwhile
 * to the same destination and tag have a number too high, and are left without a partner. */
void pairing_cancel(struct pairing *pairing, const struct message_end *end);
/* Visits all ends in no order, and frees the pairing. Returns NULL, or why some are missing. */
const char *pairing_finish(struct pairing *pairing, pair_visitor *visit, void *context);
