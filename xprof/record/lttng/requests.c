#include "xprof/record/lttng/requests.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "xprof/base/interrupts.h"
#include "xprof/base/memory.h"

/* All ranks of a node may be asking at once, and the daemon serves one at a time. */
#define ANSWER_LIMIT_NS (10 * SECOND_NS)

static struct {
	volatile uint64_t answers;
	char problem[1024];
} * shared;

void request_note_progress(void)
{
	shared->answers++;
}

static uint64_t count_answers(UNUSED const void *unused)
{
	return shared->answers;
}

static _Noreturn void take_steps(request_steps *steps)
{
	interrupts_leave_to_parent();

	const char *problem = steps();

	snprintf(shared->problem, sizeof(shared->problem), "%s", problem ? problem : "");
	_exit(0);
}

struct request_result request_run(request_steps *steps)
{
	struct wait wait = { .limit_ns = ANSWER_LIMIT_NS, .progress = count_answers };
	int status = 0;

	if (!shared)
		shared = allocate_shared(sizeof(*shared));

	pid_t child = fork();

	if (child == 0)
		take_steps(steps);
	if (child < 0)
		return (struct request_result){
			.problem = format_text("cannot ask lttng-sessiond: %s", strerror(errno))
		};
	if (!wait_for_child(&wait, child, &status))
		return (struct request_result){ format_text("lttng-sessiond %s",
							    wait_why_over(&wait)),
						!wait.was_interrupted };
	if (status)
		return (struct request_result){
			.problem = "the process that asked lttng-sessiond died"
		};
	return (struct request_result){ .problem = shared->problem[0] ? keep_text(shared->problem)
								      : NULL };
}
