#include "utils/base/value_text.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "utils/base/checked_copy.h"

/* With the fewest digits that give the number back. The C locale needs no allocation. */
static void real_text(char *to, size_t size, double real, bool is_single)
{
	locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
	locale_t given = uselocale(plain);

	for (int digits = is_single ? 6 : 15; digits <= 17; digits++) {
		snprintf(to, size, "%.*g", digits, real);
		if (is_single ? strtof(to, NULL) == (float)real : strtod(to, NULL) == real)
			break;
	}
	uselocale(given);
	if (plain)
		freelocale(plain);
}

static void string_text(char *to, size_t size, const char *text)
{
	static const char cut[] = "...(cut)";

	for (size_t copied = 0; text && copied < size;) {
		size_t piece = checked_copy_piece(text + copied, size - copied);

		if (!checked_copy(to + copied, text + copied, piece)) {
			snprintf(to, size, "(unreadable)");
			return;
		}
		if (memchr(to + copied, '\0', piece))
			return;
		copied += piece;
	}
	if (text)
		memcpy(to + size - sizeof(cut), cut, sizeof(cut));
	else
		snprintf(to, size, "(null)");
}

void value_text(char *to, size_t size, const struct thapi_value *value)
{
	switch (value->kind) {
	case THAPI_SIGNED:
		snprintf(to, size, "%" PRId64, value->as.integer);
		break;
	case THAPI_UNSIGNED:
		snprintf(to, size, "%" PRIu64, value->as.natural);
		break;
	case THAPI_REAL:
		real_text(to, size, value->as.real, value->type && !strcmp(value->type, "float"));
		break;
	case THAPI_TEXT:
		string_text(to, size, value->as.text);
		break;
	case THAPI_CHARACTER:
		snprintf(to, size, "%c", (char)value->as.integer);
		break;
	default:
		snprintf(to, size, "0x%" PRIx64, value->as.natural);
	}
}
