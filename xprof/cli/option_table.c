#include "xprof/cli/option_table.h"

#include <stdio.h>

#include "xprof/store/run/backends.h"

const struct option_entry option_table[] = { OPTION_ENTRIES };
const size_t option_count = COUNT_OF(option_table);

void option_table_print_help(void)
{
	puts("Usage: iprof [options] [--] command [arguments]\n"
	     "       mpirun -n N iprof [options] [--] command [arguments]\n"
	     "       iprof -r [DIR] [options]\n"
	     "       iprof --control PID start|stop\n\n"
	     "Runs a GPU program and prints a tally of its API calls, device time and memory traffic.");
	for (const struct option_entry *entry = option_table; entry < option_table + option_count;
	     entry++) {
		const char *value = entry->value ? entry->value : "";

		if (!entry->help)
			continue;
		if (entry->heading)
			printf("\n%s:\n", entry->heading);
		printf("  %3s %-23s %s\n",
		       entry->key <= LAST_SHORT_OPTION ? format_text("-%c,", entry->key) : "",
		       format_text("--%s%s%s", entry->name, value[0] && value[1] == '=' ? "" : " ",
				   value),
		       entry->help);
	}
	printf("\nBackends of this build: %s\n"
	       "Runs are kept under ${THAPI_HOME:-$HOME}/thapi-traces.\n",
	       backends_names(backends_built()));
}
