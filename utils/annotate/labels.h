/* A thread's counters for one name of a range or mark, which it finds without a lock. */
#pragma once

#include "utils/annotate/annotation.h"
#include "utils/base/handle_map.h"
#include "utils/format/counters.h"

/* Spans have rows of their own, which are updated under the tracer's lock. */
enum label_kind { LABEL_RANGE, LABEL_SPAN, LABEL_MARK };

struct label {
	struct label *same_key;
	struct counter_row *row;
	enum label_kind kind;
	bool ends_at_exit;
	const char *source;
	uintptr_t domain_key;
	const char *text; /* "Domain:Name" */
	size_t domain_length;
	size_t name_length;
	char name[]; /* as it was given */
};

static inline struct range_tail *label_tail(const struct label *label)
{
	return (struct range_tail *)(label->row + 1);
}

/* NULL, with the loss counted, if there is no room. Keeps errno. */
const struct label *label_for(enum label_kind kind, const struct domain *domain, const char *name,
			      size_t length);
/* The name that reports show, which the caller frees. */
char *label_text(const struct domain *domain, const char *name, size_t length);
