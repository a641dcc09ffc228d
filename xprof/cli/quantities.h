/* Sizes and times as people type them. A bad one ends iprof, naming the option. */
#pragma once

#include <stdint.h>

/* Takes the blanks from both ends, in place. */
char *text_trim(char *text);

/* K, M, G, T and KiB and so on are powers of 1024; kB, MB and so on of 1000. */
uint64_t quantity_bytes(const char *option, const char *text);
/* Seconds, unless it has a unit. */
uint64_t quantity_ns(const char *option, const char *text);
/* k, M and G are powers of 1000. */
uint64_t quantity_count(const char *option, const char *text);
/* A change, such as +10% or -2.5%. */
double quantity_percent(const char *option, const char *text);
