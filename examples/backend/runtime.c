/* The made-up API's library. A job finishes only when it is waited for. */
#include <stdlib.h>

#include "examples/backend/abacus.h"

struct abacus_job_state {
	uint64_t start, end;
};

static uint64_t submitted_until, finished_until;

abacus_status abacusSubmit(const char *name, unsigned beads, abacus_job *job)
{
	if (!name || !beads || !job || !(*job = malloc(sizeof(**job))))
		return ABACUS_INVALID;
	(*job)->start = submitted_until;
	(*job)->end = submitted_until += 1000ull * beads;
	return ABACUS_OK;
}

abacus_status abacusWait(void)
{
	finished_until = submitted_until;
	return ABACUS_OK;
}

abacus_status abacusGetTimes(abacus_job job, uint64_t *start, uint64_t *end)
{
	if (job->end > finished_until)
		return ABACUS_NOT_READY;
	*start = job->start;
	*end = job->end;
	return ABACUS_OK;
}
