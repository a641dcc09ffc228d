/* What the files of this folder share. */
#pragma once

#include "utils/annotate/labels.h"
#include "utils/format/range_names.h"
#include "utils/record/row.h"
#include "utils/record/session.h"
#include "utils/toggle/toggle.h"

struct open_range {
	const struct label *label; /* NULL if recording was off at its start */
	uintptr_t domain_key;
	uint64_t start_ticks;
	bool captures; /* it matches --capture-range */
	/* Only in a run that has a trace or subscribers. */
	uint64_t correlation;
	uint64_t parent;
	uint64_t stream;
	uint32_t vtid;
	char *whole_text; /* if its label's is only the start of it */
};

static inline const char *range_text(const struct open_range *range)
{
	return range->whole_text ? range->whole_text : range->label->text;
}

/* ranges.c */

struct range_stack {
	struct open_range *ranges;
	unsigned count;
	unsigned capacity;
	uint64_t too_deep;
};

extern HIDDEN THREAD_LOCAL struct range_stack range_stack;

/* spans.c. The list needs the tracer's lock. */

struct span {
	struct span *newer;
	struct span *older;
	uint64_t thread; /* span_thread of the one that started it */
	struct open_range range;
};

extern HIDDEN struct span *newest_span;
extern HIDDEN uint64_t span_changes;		 /* how often the list has changed */
extern HIDDEN THREAD_LOCAL uint64_t span_thread; /* 0 until it starts one */

/* capture.c. Whether the range matches; if so, capture_end() must follow. */

bool capture_begin(const struct domain *domain, const char *name, size_t length);
void capture_end(void);

/* reports.c: events, for the trace and for subscribers. The first also starts the range's time. */

void report_range_start(struct open_range *range, const struct domain *domain, const char *name,
			size_t length);
/* It frees `whole_text`. */
void report_range_end(const struct open_range *range, uint64_t ticks);
void report_mark(const struct label *label);

static ALWAYS_INLINE void range_begin(struct open_range *range, enum label_kind kind,
				      const struct domain *domain, const char *name, size_t length)
{
	range->domain_key = domain->key;
	range->correlation = 0;
	range->whole_text = NULL;
	range->captures = unlikely(session_captures_ranges) && capture_begin(domain, name, length);
	range->label = toggle_is_on() ? label_for(kind, domain, name,
						  range_name_folded_length(name, length))
				      : NULL;
	if (!range->label)
		return;
	range->label->row->submitted++;
	if (unlikely(session_reports))
		report_range_start(range, domain, name, length);
	else
		range->start_ticks = session_ticks();
	if (unlikely(range->label->ends_at_exit))
		label_tail(range->label)->open_ticks += range->start_ticks;
}

static ALWAYS_INLINE void range_count(const struct open_range *range, uint64_t ticks)
{
	row_add_time(range->label->row,
		     likely(ticks > range->start_ticks) ? ticks - range->start_ticks : 0,
		     range->start_ticks);
	if (unlikely(range->label->ends_at_exit))
		label_tail(range->label)->open_ticks -= range->start_ticks;
}

static inline void range_count_stray_end(void)
{
	__atomic_fetch_add(&session->stray_range_ends, 1, __ATOMIC_RELAXED);
}
