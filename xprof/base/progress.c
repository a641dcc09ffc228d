#include "xprof/base/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "utils/format/clock.h"

#define FIRST_SHOW_NS 500000000
#define SHOW_PERIOD_NS 200000000

bool progress_is_unwanted;

static unsigned depth;
static struct progress outermost;
static uint64_t next_show_ns;
static bool is_shown;

struct progress progress_start_of(const char *task, uint64_t total)
{
	struct progress progress = { .task = task,
				     .total = total,
				     .is_wanted = total && isatty(STDERR_FILENO) };

	if (!depth++) {
		outermost = progress;
		next_show_ns = clock_monotonic_ns() + FIRST_SHOW_NS;
	}
	return progress;
}

static double share_of(const struct progress *progress, double of_step)
{
	return ((double)progress->done - 1 + of_step) / (double)progress->total;
}

void progress_show(const struct progress *progress)
{
	if (!progress->is_wanted || progress_is_unwanted || progress->done > progress->total ||
	    clock_monotonic_ns() < next_show_ns)
		return;

	double share = share_of(progress, 0);

	if (depth > 1 && outermost.done)
		share = share_of(&outermost, share);
	fprintf(stderr, "\rTHAPI: %s: %d%%\033[K", progress->task, (int)(100 * share));
	next_show_ns = clock_monotonic_ns() + SHOW_PERIOD_NS;
	is_shown = true;
}

void progress_step(struct progress *progress)
{
	progress->done++;
	if (depth == 1)
		outermost = *progress;
	progress_show(progress);
}

void progress_finish(const struct progress *progress)
{
	if (!--depth && progress->is_wanted)
		progress_erase();
}

void progress_erase(void)
{
	if (is_shown)
		fputs("\r\033[K", stderr);
	is_shown = false;
}
