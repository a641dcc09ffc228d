/* Makes arbitrary bytes safe to show, by writing the unsafe ones as \xNN. */
#pragma once

/* Only bytes that are not UTF-8. */
const char *escape_invalid(const char *text);
/* Also control characters, bidirectional ones and line separators among them, and those in
 * `others`. */
const char *escape_controls(const char *text, const char *others);
/* Likewise, into room for four times the text and a NUL. Returns the end, which has no NUL. */
char *escape_into(char *to, const char *text, const char *others);
