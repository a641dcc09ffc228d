#include "xprof/base/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "utils/format/clock.h"

#define FIRST_SHOW_NS 500000000
#define SHOW_PERIOD_NS 200000000

bool progress_is_unwanted;

struct progress progress_start(uint64_t total)
{
	bool wanted = !progress_is_unwanted && total && isatty(STDERR_FILENO);

	return (struct progress){ .total = total,
				  .next_show_ns = wanted ? clock_monotonic_ns() + FIRST_SHOW_NS
							 : UINT64_MAX };
}

void progress_step(struct progress *progress)
{
	uint64_t now = clock_monotonic_ns();

	if (now >= progress->next_show_ns && progress->done < progress->total) {
		fprintf(stderr, "\rTHAPI: reading the trace: %d%%",
			(int)(100 * progress->done / progress->total));
		progress->next_show_ns = now + SHOW_PERIOD_NS;
		progress->shown = true;
	}
	progress->done++;
}

void progress_finish(const struct progress *progress)
{
	if (progress->shown)
		fputs("\r\033[K", stderr);
}
