#include "xprof/store/run/type_names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "utils/format/demangle.h"
#include "xprof/base/memory.h"

static const char *demangled(const char *type, size_t length)
{
	char *text = thapi_demangle(format_text("_ZTS%.*s", (int)length, type));
	const char *copy = text ? keep_text(text) : NULL;

	free(text);
	return copy;
}

const char *type_names_demangled(const char *range)
{
	const char *colon = strchr(range, ':');

	/* A local type, a nested one, or the length of a plain one's name. */
	if (!colon || !(colon[1] == 'Z' || colon[1] == 'N' || isdigit((unsigned char)colon[1])))
		return NULL;

	size_t length = strcspn(colon + 1, "/");
	const char *rest = colon + 1 + length;
	const char *type = demangled(colon + 1, length);
	const char *tag = *rest ? demangled(rest + 1, strlen(rest + 1)) : "";

	/* Labels such as "2nd" and "1D" would pass for plain types, which are readable anyway. */
	if (!type || !tag || !strpbrk(type, ":<"))
		return NULL;
	return format_text("%.*s:%s%s%s", (int)(colon - range), range, type, *rest ? "/" : "", tag);
}
