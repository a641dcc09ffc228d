#include "xprof/record/lttng/ending.h"

#include <ftw.h>
#include <lttng/lttng.h>

#include "xprof/base/memory.h"
#include "xprof/record/lttng/requests.h"

#define WRITING_LIMIT_NS (4 * SECOND_NS)
/* To liblttng-ctl, 0 means no limit. */
#define POLL_MS 50

static uint64_t bytes_found;

static int add_size(UNUSED const char *path, const struct stat *status, int kind)
{
	bytes_found += kind == FTW_F ? (uint64_t)status->st_size : 0;
	return 0;
}

static uint64_t size_of_trace(const void *directory)
{
	request_note_progress();
	bytes_found = 0;
	ftw(directory, add_size, 8);
	return bytes_found;
}

static struct wait wait_for_writing(const char *directory)
{
	return (struct wait){ .limit_ns = WRITING_LIMIT_NS,
			      .progress = size_of_trace,
			      .context = directory };
}

/* LTTng hands on a buffer only when every event that has a place in it is whole. */
static const char *unwritten(const struct wait *wait)
{
	return format_text(
		"the writing of its buffers %s, as happens when a process dies inside a tracepoint",
		wait_why_over(wait));
}

const char *ending_stop(const char *session, const char *directory)
{
	struct wait wait = wait_for_writing(directory);
	int code = lttng_stop_tracing_no_wait(session);

	if (code < 0 && code != -LTTNG_ERR_TRACE_ALREADY_STOPPED)
		return lttng_strerror(code);
	while ((code = lttng_data_pending(session)) > 0)
		if (!wait_goes_on(&wait, -1))
			return unwritten(&wait);
	return code < 0 ? lttng_strerror(code) : NULL;
}

const char *ending_destroy(const char *session, const char *directory)
{
	struct wait wait = wait_for_writing(directory);
	struct lttng_destruction_handle *handle = NULL;
	enum lttng_error_code code = lttng_destroy_session_ext(session, &handle);
	enum lttng_destruction_handle_status status;

	if (code != LTTNG_OK)
		return lttng_strerror(-(int)code);
	while ((status = lttng_destruction_handle_wait_for_completion(handle, POLL_MS)) ==
	       LTTNG_DESTRUCTION_HANDLE_STATUS_TIMEOUT)
		if (!wait_goes_on(&wait, -1))
			return unwritten(&wait);
	if (status != LTTNG_DESTRUCTION_HANDLE_STATUS_COMPLETED ||
	    lttng_destruction_handle_get_result(handle, &code) !=
		    LTTNG_DESTRUCTION_HANDLE_STATUS_OK)
		return "lttng-sessiond hung up";
	return code == LTTNG_OK ? NULL : lttng_strerror(-(int)code);
}
