/* The forms of the tally. Their tables are the job's, and those of its stacks. */
#pragma once

#include "xprof/reports/report.h"

void tally_print_text(const struct report_request *request, table_list tables);
void tally_print_overview(const struct job_data *job, FILE *stream);
void tally_print_json(const struct report_request *request, table_list tables);
