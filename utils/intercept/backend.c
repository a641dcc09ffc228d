#include "utils/intercept/backend.h"

#include "utils/events/lttng.h"
#include "utils/record/session.h"
#include "utils/toggle/toggle.h"

void backend_start(struct backend *backend)
{
	if (backend->enabled)
		return;
	session_join();
	lttng_open_if_wanted();
	toggle_notice_library();
	backend->enabled = session_wants_backend(backend->name);
}

/* Not strcmp: sanitizers replace that, and call dlsym before their replacement is ready. */
static int compare(const char *left, const char *right)
{
	while (*left && *left == *right) {
		left++;
		right++;
	}
	return (unsigned char)*left - (unsigned char)*right;
}

int backend_find_function(const struct backend *backend, const char *name)
{
	unsigned low = 0;
	unsigned high = backend->function_count;

	while (low < high) {
		unsigned middle = (low + high) / 2;
		int order = compare(name, backend->functions[middle].name);

		if (order == 0)
			return (int)middle;
		if (order < 0)
			high = middle;
		else
			low = middle + 1;
	}
	return -1;
}
