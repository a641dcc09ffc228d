#pragma once

#include <getopt.h>

/* Like getopt_long(), but --kernel_verbose is --kernel-verbose, as THAPI's parsers have it.
 * `shorts` must start with + or -, so that the words keep their order. */
int next_option(int argc, char **argv, const char *shorts, const struct option *longs);
