#include "xprof/cli/next_option.h"

#include <string.h>

#include "xprof/base/memory.h"

int next_option(int argc, char **argv, const char *shorts, const struct option *longs)
{
	if (optind < argc && !strncmp(argv[optind], "--", 2)) {
		/* A copy, since the original is what ps shows. */
		argv[optind] = keep_text(argv[optind]);
		for (char *letter = argv[optind]; *letter && *letter != '='; letter++)
			if (*letter == '_')
				*letter = '-';
	}
	return getopt_long(argc, argv, shorts, longs, NULL);
}
