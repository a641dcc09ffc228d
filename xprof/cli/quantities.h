/* Sizes and times as people type them. A bad one ends iprof, naming the option. */
#pragma once

#include <stdint.h>

/* K, M, G, T and KiB and so on are powers of 1024; kB, MB and so on of 1000. */
uint64_t quantity_bytes(const char *option, const char *text);
/* Seconds, unless it has a unit. */
uint64_t quantity_ns(const char *option, const char *text);
