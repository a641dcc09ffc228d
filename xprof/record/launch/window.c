#include "xprof/record/launch/window.h"

#include <errno.h>
#include <string.h>

#include "xprof/base/files.h"
#include "xprof/base/memory.h"

/* How exact the wall time of a run is whose iprof was killed. */
#define SEEN_PERIOD_NS 100000000

struct control *control_map(const char *directory)
{
	struct control *control =
		file_map(format_text("%s/" RUN_CONTROL_FILE, directory), sizeof(*control));

	return control && !memcmp(control->magic, CONTROL_MAGIC, sizeof(control->magic)) ? control
											 : NULL;
}

struct window window_make(const char *run_directory)
{
	struct control *control = control_map(run_directory);

	if (!control)
		fail(EXIT_USAGE, "cannot map the run's control file in '%s': %s", run_directory,
		     strerror(errno));
	return (struct window){ .control = control };
}

void window_schedule(struct window *window, uint64_t delay_ns, uint64_t duration_ns)
{
	struct control *control = window->control;
	uint64_t opens_ns = clock_monotonic_ns() + delay_ns;

	control->schedule.launch_ns = opens_ns - delay_ns;
	control->schedule.opens_ns = delay_ns ? opens_ns : 0;
	control->schedule.closes_ns = duration_ns ? opens_ns + duration_ns : 0;
	*window =
		(struct window){ control, control->schedule.opens_ns, control->schedule.closes_ns };
}

uint64_t window_advance(struct window *window)
{
	uint64_t now = clock_monotonic_ns();

	__atomic_store_n(&window->control->seen_ns, now, __ATOMIC_RELAXED);
	if (window->opens_ns && now >= window->opens_ns) {
		__atomic_fetch_and(&window->control->remote_state, ~(uint32_t)REMOTE_WINDOW_CLOSED,
				   __ATOMIC_RELAXED);
		window->opens_ns = 0;
	}
	if (window->closes_ns && now >= window->closes_ns) {
		__atomic_fetch_or(&window->control->remote_state, REMOTE_WINDOW_CLOSED,
				  __ATOMIC_RELAXED);
		window->closes_ns = 0;
	}

	uint64_t next = window->opens_ns ? window->opens_ns : window->closes_ns;

	return next && next - now < SEEN_PERIOD_NS ? next - now : SEEN_PERIOD_NS;
}
