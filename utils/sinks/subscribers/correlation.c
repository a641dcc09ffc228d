#include "utils/sinks/subscribers/correlation.h"

THREAD_LOCAL struct correlation correlation;
uint64_t correlation_blocks;
