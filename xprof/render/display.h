/* Numbers and names as people read them. */
#pragma once

#include <stddef.h>

const char *display_time(double ns);
const char *display_bytes(double bytes);
const char *display_share(double part, double whole);
/* Safe for a terminal and for `cut -d'|'`, and shortened in the middle. -1 is no limit. */
const char *display_name(const char *name, long max_size);
/* In characters. */
size_t display_width(const char *text);
