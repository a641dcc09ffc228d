#include "utils/intercept/backend.h"

#include "utils/intercept/symbol_versions.h"
#include "utils/record/session.h"
#include "utils/sinks/lttng/transport.h"
#include "utils/sinks/subscribers/plugins.h"
#include "utils/stacks/stacks.h"
#include "utils/toggle/toggle.h"

static enum wrapper_path fastest_path(void)
{
	if (!session_counts_cycles || session_takes_stacks || session_is_minimal)
		return PATH_GENERAL;
	if (session_has_subscribers)
		return session_keeps_events ? PATH_GENERAL : PATH_NOTIFY;
	return session_keeps_events ? PATH_TRACE : PATH_TALLY;
}

void backend_start(struct backend *backend)
{
	if (backend->enabled || session_has_stopped)
		return;
	if (!session_wants_backend(backend->name))
		return;
	toggle_prepare();
	lttng_open_if_wanted(backend);
	stacks_start();
	plugins_start(backend);
	symbol_versions_note_foreign();
	__atomic_fetch_or(&session->started_backends, 1ull << backend->index, __ATOMIC_RELAXED);
	backend->path = fastest_path();
	backend->enabled = true;
}

/* Not strcmp: sanitizers replace that, and call dlsym before their replacement is ready. */
static UNSANITIZED int compare(const char *left, const char *right)
{
	while (*left && *left == *right) {
		left++;
		right++;
	}
	return (unsigned char)*left - (unsigned char)*right;
}

UNSANITIZED unsigned backend_seek_function(const struct backend *backend, const char *name)
{
	unsigned low = 0;
	unsigned high = backend->function_count;

	while (low < high) {
		unsigned middle = (low + high) / 2;

		if (compare(name, backend->functions[middle].name) <= 0)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

UNSANITIZED int backend_find_function(const struct backend *backend, const char *name)
{
	/* Every symbol that a library refers to comes by here, and most differ at once. */
	if (!backend->function_count || name[0] < backend->functions[0].name[0] ||
	    name[0] > backend->functions[backend->function_count - 1].name[0])
		return -1;

	unsigned found = backend_seek_function(backend, name);

	if (found == backend->function_count || compare(name, backend->functions[found].name))
		return -1;
	return (int)found;
}

UNSANITIZED struct backend *backend_with(const char *name, unsigned *function)
{
	for (unsigned i = 0; name && i < BACKEND_COUNT; i++) {
		int found = backends[i] ? backend_find_function(backends[i], name) : -1;

		if (found >= 0) {
			*function = (unsigned)found;
			return backends[i];
		}
	}
	return NULL;
}

bool backends_trace_a_driver(void)
{
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		if (backends[i] && backends[i]->has_device && backends[i]->enabled)
			return true;
	return false;
}

static bool is_between(const void *address, const char *start, const char *end)
{
	return (uintptr_t)address >= (uintptr_t)start && (uintptr_t)address < (uintptr_t)end;
}

bool object_is_tracer(const void *address)
{
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		if (backends[i] &&
		    is_between(address, backends[i]->code_start, backends[i]->code_end))
			return true;
	return is_between(address, __ehdr_start, _etext);
}
