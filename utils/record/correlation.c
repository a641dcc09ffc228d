#include "utils/record/correlation.h"

THREAD_LOCAL struct correlations correlations;
uint64_t correlation_blocks;
