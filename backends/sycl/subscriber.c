/* The subscriber that XPTI loads. A task is a call, and also a range that names it and its line. */
#include <errno.h>
#include <string.h>

#include "backends/sycl/task_names.h"
#include "generated/sycl_functions.h"
#include "utils/annotate/annotation.h"
#include "utils/intercept/reported.h"

#define BACKEND (&sycl_backend)
#define WORD(pointer) ((uintptr_t)(pointer))
#define MAX_TASK_DEPTH 8

static struct domain domain;
static bool is_connected;

struct open_task {
	const struct xpti_event *event;
	bool always_ends; /* the runtime reports its end even after an exception */
	bool has_failed;
};

static THREAD_LOCAL struct open_task tasks[MAX_TASK_DEPTH];
static THREAD_LOCAL unsigned task_count;

static void end_task(void)
{
	if (tasks[--task_count].has_failed)
		reported_fail(BACKEND, ID_sycl_task, SYCL_EXCEPTION);
	else
		reported_end(BACKEND, ID_sycl_task, SYCL_DONE);
	range_pop(&domain);
}

/* A kernel's task that throws has no end. No task or wait begins inside one that goes on. */
static void end_task_that_threw(void)
{
	if (task_count && !tasks[task_count - 1].always_ends) {
		tasks[task_count - 1].has_failed = true;
		end_task();
	}
}

static uint64_t number_for_event(struct xpti_event *event, const char *key)
{
	return unlikely(session_reports) && toggle_is_on() ? xpti_number(event, key) : 0;
}

/* The queue's own copies and fills have an `operation`, and come from a destructor at their end. */
static void begin_task(struct xpti_event *event, const char *operation)
{
	end_task_that_threw();
	if (task_count == MAX_TASK_DEPTH) {
		name_remark_on_limit(
			"SYCL tasks that are nested more than %d deep were not recorded",
			MAX_TASK_DEPTH);
		return;
	}

	struct source_place place = xpti_place(event);
	const struct task_name *name = task_name_of(operation ?: place.name, &place);
	uint64_t bytes = operation ? number_for_event(event, "memory_size") : 0;

	tasks[task_count++] = (struct open_task){ event, operation, false };
	range_push(&domain, name->label, name->label_length);
	REPORTED_BEGIN(BACKEND, ID_sycl_task, WORD(name->name), WORD(place.file), place.line,
		       bytes);
}

static void follow_task(bool ends, struct xpti_event *event, const char *operation)
{
	if (!ends) {
		begin_task(event, operation);
		return;
	}
	if (task_count && tasks[task_count - 1].event != event)
		end_task_that_threw();
	if (task_count && tasks[task_count - 1].event == event)
		end_task();
}

static void follow_exception(void)
{
	if (task_count)
		tasks[task_count - 1].has_failed = true;
	end_task_that_threw();
}

static void follow_wait(bool ends, struct xpti_event *event, const char *what)
{
	bool is_for_queue = what && what[0] == 'q'; /* "queue.wait[0x...]" or "event.wait[0x...]" */
	unsigned function = is_for_queue ? ID_sycl_wait_queue : ID_sycl_wait_event;

	if (ends) {
		reported_end(BACKEND, function, 0);
		return;
	}

	/* An event's wait comes with the place of what it waits for, and not with its own. */
	struct source_place place = xpti_place(is_for_queue && session_reports ? event : NULL);

	end_task_that_threw();
	REPORTED_BEGIN(BACKEND, function, WORD(place.file), place.line);
}

static void follow_usm(uint16_t notice, struct xpti_event *event)
{
	struct source_place place = xpti_place(session_reports ? event : NULL);

	if (notice == XPTI_ALLOCATION)
		REPORTED_BEGIN(BACKEND, ID_sycl_alloc_usm, number_for_event(event, "memory_size"),
			       WORD(place.file), place.line);
	else if (notice == XPTI_ALLOCATION + XPTI_END)
		reported_end(BACKEND, ID_sycl_alloc_usm, number_for_event(event, "memory_ptr"));
	else if (notice == XPTI_RELEASE)
		REPORTED_BEGIN(BACKEND, ID_sycl_free_usm, number_for_event(event, "memory_ptr"),
			       WORD(place.file), place.line);
	else
		reported_end(BACKEND, ID_sycl_free_usm, 0);
}

static void follow_buffer(uint16_t notice, const struct xpti_buffer_memory *memory)
{
	if (notice == XPTI_ALLOCATION)
		REPORTED_BEGIN(BACKEND, ID_sycl_alloc_buffer, memory->bytes, 0, 0);
	else if (notice == XPTI_ALLOCATION + XPTI_END)
		reported_end(BACKEND, ID_sycl_alloc_buffer, memory->address);
	else if (notice == XPTI_RELEASE)
		REPORTED_BEGIN(BACKEND, ID_sycl_free_buffer, memory->address, 0, 0);
	else
		reported_end(BACKEND, ID_sycl_free_buffer, 0);
}

static void notified(uint16_t notice, UNUSED struct xpti_event *parent, struct xpti_event *event,
		     UNUSED uint64_t instance, const void *data)
{
	int saved_errno = errno;

	if ((notice & ~XPTI_END) == XPTI_TASK)
		follow_task(notice & XPTI_END, event, data);
	else if ((notice & ~XPTI_END) == XPTI_WAIT)
		follow_wait(notice & XPTI_END, event, data);
	else if (notice == XPTI_DIAGNOSTIC)
		follow_exception();
	else if (event)
		follow_usm(notice, event);
	else if (data)
		follow_buffer(notice, data);
	errno = saved_errno;
}

static void subscribe_to_pair(const char *stream, uint16_t beginning)
{
	xpti_subscribe(stream, beginning, notified);
	xpti_subscribe(stream, beginning + XPTI_END, notified);
}

static void subscribe(const char *stream, const void *framework)
{
	bool is_main = !strcmp(stream, "sycl");

	if ((!is_main && strcmp(stream, "sycl.experimental.mem_alloc") != 0) ||
	    !reported_start(BACKEND) || !annotations_start() || !xpti_connect(framework))
		return;
	if (!is_connected)
		domain = domain_named(sycl_backend.name, "");
	is_connected = true;
	subscribe_to_pair(stream, XPTI_ALLOCATION);
	subscribe_to_pair(stream, XPTI_RELEASE);
	if (!is_main)
		return;
	subscribe_to_pair(stream, XPTI_TASK);
	subscribe_to_pair(stream, XPTI_WAIT);
	xpti_subscribe(stream, XPTI_DIAGNOSTIC, notified);
}

/* It comes again for each exception. The framework ignores a callback that it has already. */
EXPORTED void xptiTraceInit(UNUSED unsigned major, UNUSED unsigned minor,
			    UNUSED const char *version, const char *stream)
{
	int saved_errno = errno;

	subscribe(stream, __builtin_return_address(0));
	errno = saved_errno;
}

EXPORTED void xptiTraceFinish(UNUSED const char *stream)
{
}

/* A runtime that cannot load the framework goes on without a word. */
__attribute__((destructor)) static void note_missing_framework(void)
{
	struct object object;

	for (unsigned i = 0; !is_connected && object_number(i, &object); i++)
		if (!strncmp(basename(object.path), "libsycl.so", strlen("libsycl.so")) &&
		    session_wants_backend(sycl_backend.name)) {
			name_remark(
				"SYCL was not recorded, since its runtime did not start XPTI; name libxptifw.so in XPTI_FRAMEWORK_DISPATCHER");
			return;
		}
}
