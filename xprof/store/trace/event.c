#include "xprof/store/trace/event.h"

const char *event_skip_texts(const char *at, const char *end, uint32_t count)
{
	for (; at && count; count--) {
		at = memchr(at, '\0', (size_t)(end - at));
		at = at ? at + 1 : NULL;
	}
	return at;
}
