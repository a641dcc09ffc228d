/* Numbers and names as people read them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

const char *display_time(double ns);
const char *display_bytes(double bytes);
const char *display_share(double part, double whole);
/* "1 rank", "2 ranks" */
const char *display_count(uint64_t count, const char *one, const char *several);
/* Valid UTF-8, shortened in the middle. -1 is no limit. */
const char *display_shortened(const char *name, long max_size);
/* Any text likewise, and safe for a terminal and for `cut -d'|'`. */
const char *display_name(const char *name, long max_size);
/* In characters. */
size_t display_width(const char *text);
