/* CPython's encodings of lines and of text. Any bytes are safe to decode. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The line of the instruction with that number, or 0 if it has none. */
unsigned python_line_of(unsigned minor, const uint8_t *table, size_t size, int first_line,
			int instruction);

/* Writes up to four bytes of UTF-8 for each character, and a NUL. A character has 1, 2 or 4 bytes.
 */
void python_text_to_utf8(char *to, const uint8_t *characters, size_t count, size_t character_size);
