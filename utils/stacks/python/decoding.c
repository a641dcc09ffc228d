#include "utils/stacks/python/decoding.h"

#include <string.h>

#include "utils/stacks/python/layouts.h"

/* Each pair has a number of bytes of code, and how far their line is from the last. */
static int64_t line_in_pairs(const uint8_t *table, size_t size, int64_t line, int64_t instruction)
{
	const int8_t no_line = -128;
	int64_t end = 0;

	for (size_t i = 0; i + 1 < size; i += 2) {
		int8_t step = (int8_t)table[i + 1];

		end += table[i];
		line += step == no_line ? 0 : step;
		if (instruction * INSTRUCTION_SIZE < end)
			return step == no_line ? 0 : line;
	}
	return 0;
}

/* Six bits a byte, the lowest first, while bit 6 is set. The number's lowest bit is its sign. */
static int64_t signed_number(const uint8_t *bytes, size_t size)
{
	int64_t number = 0;

	for (size_t i = 0; i < size && i < 6; i++) {
		number |= (int64_t)(bytes[i] & 63) << 6 * i;
		if (!(bytes[i] & 64))
			break;
	}
	return number & 1 ? -(number >> 1) : number >> 1;
}

/* From 3.11 on. Only an entry's first byte has the top bit; it holds a form, and the number of
 * instructions less one. The forms below these stay on the line. */
static int64_t line_in_entries(const uint8_t *table, size_t size, int64_t line, int64_t instruction)
{
	enum { SAME_LINE = 10, TWO_LINES_ON = 12, NO_COLUMNS, LONG_FORM, NO_LINE };
	int64_t end = 0;

	for (size_t i = 0; i < size; i++) {
		int form = table[i] >> 3 & 15;

		if (!(table[i] & 128))
			continue;
		if (form == NO_COLUMNS || form == LONG_FORM)
			line += signed_number(table + i + 1, size - i - 1);
		else if (form > SAME_LINE && form <= TWO_LINES_ON)
			line += form - SAME_LINE;
		end += (table[i] & 7) + 1;
		if (instruction < end)
			return form == NO_LINE ? 0 : line;
	}
	return 0;
}

unsigned python_line_of(unsigned minor, const uint8_t *table, size_t size, int first_line,
			int instruction)
{
	int64_t line = instruction < 0 ? first_line
		       : minor == 10   ? line_in_pairs(table, size, first_line, instruction)
				       : line_in_entries(table, size, first_line, instruction);

	return line > 0 && line <= INT32_MAX ? (unsigned)line : 0;
}

static char *add_character(char *to, uint32_t character)
{
	/* Python keeps the bytes of a path that are not UTF-8 as these. */
	if (character >= 0xdc80 && character <= 0xdcff) {
		*to++ = (char)(character & 0xff);
	} else if (character < 0x80) {
		*to++ = (char)(character ? character : '?');
	} else {
		int more = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;

		*to++ = (char)(0xff80 >> more | character >> 6 * more);
		while (more--)
			*to++ = (char)(0x80 | (character >> 6 * more & 63));
	}
	return to;
}

void python_text_to_utf8(char *to, const uint8_t *characters, size_t count, size_t character_size)
{
	for (size_t i = 0; i < count; i++) {
		uint32_t character = 0;

		memcpy(&character, characters + i * character_size, character_size);
		to = add_character(to, character);
	}
	*to = '\0';
}
