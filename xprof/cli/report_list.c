#include "xprof/cli/report_list.h"

#include <string.h>

/* In the order in which they end. Each folder defines its NAME_report. */
#define REPORTS(X)  \
	X(listing)  \
	X(timeline) \
	X(flame)    \
	X(export)   \
	X(diff)     \
	X(html)     \
	X(example)  \
	X(explain)  \
	X(tally)

#define DECLARE(name) extern const struct report_type name##_report;
#define ADDRESS(name) &name##_report,

REPORTS(DECLARE)

report_list reports_all(void)
{
	static const struct report_type *const types[] = { REPORTS(ADDRESS) };
	report_list reports = { 0 };

	for (size_t i = 0; i < COUNT_OF(types); i++)
		ARRAY_APPEND(reports,
			     (struct report_choice){ types[i], types[i]->option ? NULL : "" });
	return reports;
}

struct report_choice *reports_find(report_list reports, const char *option)
{
	FOR_EACH (report, reports)
		if (report->type->option && !strcmp(report->type->option, option))
			return report;
	return NULL;
}

report_list reports_chosen(report_list reports)
{
	report_list chosen = { 0 };

	FOR_EACH (report, reports)
		if (report->value)
			ARRAY_APPEND(chosen, *report);
	return chosen;
}
