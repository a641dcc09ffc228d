#include "xprof/model/explain/explanation.h"

/* Below this share of the run, a fix is not worth anybody's time. */
#define LEAST_SHARE 0.02

const char *const idle_cause_names[IDLE_CAUSES] = {
	"host",	  "compile",	"allocate", "other_calls", "mpi",
	"queued", "after_last", "hashing",  "unknown",
};

const char *const idle_cause_titles[IDLE_CAUSES] = {
	"host code",
	"compiling",
	"allocating",
	"other calls",
	"MPI",
	"waiting to start",
	"after the last command",
	"iprof's hashing",
	"not traced",
};

const char *const part_kind_names[PART_KINDS] = { "host", "call", "command", "message" };

uint64_t device_idle_time(const struct device_use *use)
{
	uint64_t idle = 0;

	for (size_t cause = 0; cause < IDLE_CAUSES; cause++)
		idle += use->idle[cause];
	return idle;
}

const char *place_text(struct place place)
{
	const char *line =
		place.line ? format_text("%s%s", place.is_before ? "before " : "", place.line) : "";

	return place.range ? join_text(line, ", ", format_text("in range %s", place.range)) : line;
}

void explanation_add_finding(struct explanation *explanation, struct finding finding)
{
	if (!finding.saving || (double)finding.saving < LEAST_SHARE * (double)explanation->time)
		return;
	ARRAY_APPEND(explanation->findings, finding);

	struct finding *first = explanation->findings.items;
	struct finding *place = first + explanation->findings.count - 1;

	for (; place > first && place[-1].saving < finding.saving; place--)
		*place = place[-1];
	*place = finding;
}
