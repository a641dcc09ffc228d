// A user's own subscriber of XPTI, which counts the tasks.
#include <xpti/xpti_trace_framework.h>

#include <cstdio>
#include <cstring>

static int tasks;

static void count(uint16_t, xpti::trace_event_data_t *, xpti::trace_event_data_t *, uint64_t,
		  const void *)
{
	printf("subscriber: task %d\n", ++tasks);
}

XPTI_CALLBACK_API void xptiTraceInit(unsigned, unsigned, const char *, const char *stream)
{
	if (!strcmp(stream, "sycl"))
		xptiRegisterCallback(xptiRegisterStream(stream), xpti::trace_task_begin, count);
}

XPTI_CALLBACK_API void xptiTraceFinish(const char *)
{
}
