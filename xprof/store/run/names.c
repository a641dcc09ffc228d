#include "xprof/store/run/names.h"

#include <stdlib.h>
#include <string.h>

#include "utils/format/demangle.h"
#include "xprof/base/escape.h"
#include "xprof/base/memory.h"

const char *name_for_report(const char *stored)
{
	char *demangled = thapi_demangle(stored);
	const char *text = demangled ? demangled : stored;
	const char *copy = keep_text(text);

	free(demangled);
	return escape_invalid(copy);
}
