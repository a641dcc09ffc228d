/* The reports that iprof can make. */
#pragma once

#include "xprof/reports/report.h"

struct report_choice {
	const struct report_type *type;
	const char *value; /* of its option: "" if that takes none, NULL if it was not given */
};

typedef ARRAY(struct report_choice) report_list;

report_list reports_all(void);
/* NULL if the option is not a report's. */
struct report_choice *reports_find(report_list reports, const char *option);
report_list reports_chosen(report_list reports);
