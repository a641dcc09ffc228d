/* The options of options.yaml, for the parser and the help. */
#pragma once

#include <stddef.h>

#include "generated/options.h"

struct option_entry {
	int key;
	const char *name;
	const char *value; /* its name in the help; in brackets if it may be left out */
	const char *help;  /* NULL keeps the option out of the help */
	const char *heading;
};

extern const struct option_entry option_table[];
extern const size_t option_count;

void option_table_print_help(void);
