/* What each device holds, as far as the hashes of transfers tell. It claims the needless ones for
 * the rules round-trip and repeated-upload. */
#pragma once

#include "xprof/model/explain/rule.h"

/* Their figures: the uploads to a place that other work may have changed, unseen. */
enum { UNCHECKED_UPLOADS };

struct span_consumer contents_begin(struct claims *claims, const struct trace *trace);
/* The end of a sentence of evidence, with its full stop. */
const char *contents_doubt(const struct waste *waste);
