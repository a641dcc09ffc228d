#include <errno.h>
#include <inttypes.h>
#include <lttng/lttng.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "xprof/base/files.h"
#include "xprof/base/memory.h"
#include "xprof/record/lttng/daemon.h"
#include "xprof/record/lttng/ending.h"
#include "xprof/record/lttng/module.h"
#include "xprof/record/lttng/requests.h"
#include "xprof/store/lttng/strays.h"

#define SUBBUFFER_SIZE (1u << 20)
#define SUBBUFFER_COUNT 4
/* A full buffer makes the application wait, but a consumer that has died must not hang it. */
#define BLOCKING_US 2000000

struct rule {
	const char *pattern;
	const char *filter;
};

/* What the requests' processes find out. */
struct findings {
	bool is_ours, is_running, is_configured;
	char channel[LTTNG_SYMBOL_NAME_LEN]; /* empty for the default */
	size_t rules_added;
	uint64_t discarded_before, discarded;
};

static struct {
	const char *name;
	struct lttng_request request;
	ARRAY(struct rule) rules;
	bool daemon_is_silent;
	struct lttng_handle *handle; /* within one request */
} session;
static struct findings *found;
static struct lttng_domain domain = { .type = LTTNG_DOMAIN_UST, .buf_type = LTTNG_BUFFER_PER_UID };

static const char *explain(const char *step, int code)
{
	return format_text("LTTng cannot %s session '%s': %s", step, session.name,
			   lttng_strerror(code));
}

static int add_channel(void)
{
	struct lttng_channel *channel = lttng_channel_create(&domain);

	if (!channel)
		return -LTTNG_ERR_NOMEM;
	snprintf(channel->name, sizeof(channel->name), CHANNEL);
	channel->attr.subbuf_size = SUBBUFFER_SIZE;
	channel->attr.num_subbuf = SUBBUFFER_COUNT;
	channel->attr.overwrite = 0;
	channel->enabled = 1;
	lttng_channel_set_blocking_timeout(channel, BLOCKING_US);

	int code = lttng_enable_channel(session.handle, channel);

	lttng_channel_destroy(channel);
	return code;
}

/* The channels' total; a session of the user's may have losses from before. */
static uint64_t count_discarded(void)
{
	struct lttng_channel *channels = NULL;
	int count = lttng_list_channels(session.handle, &channels);
	uint64_t total = 0;

	for (int i = 0; i < count; i++) {
		uint64_t discarded = 0;

		lttng_channel_get_discarded_event_count(&channels[i], &discarded);
		total += discarded;
	}
	free(channels);
	return total;
}

/* Ours, else the first, else the default. */
static void choose_channel(void)
{
	struct lttng_channel *channels = NULL;
	int count = lttng_list_channels(session.handle, &channels);

	for (int i = 0; i < count; i++)
		if (!i || !strcmp(channels[i].name, CHANNEL))
			memcpy(found->channel, channels[i].name, sizeof(found->channel));
	free(channels);
}

static const char *channel_name(void)
{
	return found->channel[0] ? found->channel : NULL;
}

static int switch_rule(const struct rule *rule, bool on)
{
	struct lttng_event *event = lttng_event_create();

	if (!event)
		return -LTTNG_ERR_NOMEM;
	snprintf(event->name, sizeof(event->name), "%s", rule->pattern);
	event->type = LTTNG_EVENT_TRACEPOINT;
	event->loglevel_type = LTTNG_EVENT_LOGLEVEL_ALL;
	event->loglevel = -1;

	int code = (on ? lttng_enable_event_with_filter : lttng_disable_event_ext)(
		session.handle, event, channel_name(), rule->filter);

	lttng_event_destroy(event);
	request_note_progress();
	return code;
}

static void list_rules(const struct lttng_request *request)
{
	const char *of_this_run = format_text("thapi_run == %" PRIu64, request->run);
	/* Always true. It only makes the rule this run's own,
	 * beside other runs' in a user's session. */
	const char *unique = format_text("%1$" PRIu64 " == %1$" PRIu64, request->run);
	char *globs = keep_text(request->events ? request->events : "");

	for (const char *const *provider = request->providers; *provider; provider++)
		ARRAY_APPEND(session.rules,
			     (struct rule){ format_text("%s:*", *provider), of_this_run });
	for (const char *glob; (glob = strsep(&globs, ", "));)
		if (glob[0])
			ARRAY_APPEND(session.rules, (struct rule){ glob, unique });
}

static bool open_handle(void)
{
	return (session.handle = lttng_create_handle(session.name, &domain));
}

/* A session that has run takes no new channel or context, and then gets the events as it is. */
static int configure(void)
{
	if (!open_handle())
		return -LTTNG_ERR_NOMEM;

	int code = add_channel();

	if (code < 0 && found->is_ours)
		return code;
	found->discarded_before = count_discarded();
	found->is_configured = true;
	choose_channel();
	lttng_add_context(session.handle,
			  &(struct lttng_event_context){ .ctx = LTTNG_EVENT_CONTEXT_VPID }, NULL,
			  channel_name());
	lttng_add_context(session.handle,
			  &(struct lttng_event_context){ .ctx = LTTNG_EVENT_CONTEXT_VTID }, NULL,
			  channel_name());
	for (code = 0; code >= 0 && found->rules_added < session.rules.count;)
		code = switch_rule(&session.rules.items[found->rules_added++], true);
	return code;
}

static bool session_exists(void)
{
	struct lttng_session *sessions = NULL;
	int count = lttng_list_sessions(&sessions);

	while (count > 0 && strcmp(sessions[count - 1].name, session.name) != 0)
		count--;
	free(sessions);
	return count > 0;
}

static const char *start(void)
{
	const struct lttng_request *request = &session.request;
	int code;

	/* Asked for more, the daemon may hang up without a reason. */
	if (request->session && !session_exists())
		return explain("join", -LTTNG_ERR_SESS_NOT_FOUND);
	if (!request->session) {
		code = lttng_create_session(session.name,
					    request->url ? request->url : request->trace_directory);
		if (code < 0)
			return explain(request->url
					       ? format_text("stream to '%s' the", request->url)
					       : "create",
				       code);
		found->is_ours = true;
	}
	request_note_progress();
	if ((code = configure()) < 0)
		return explain("configure", code);
	code = lttng_start_tracing(session.name);
	found->is_running = code >= 0;
	return code >= 0 || code == -LTTNG_ERR_TRACE_ALREADY_STARTED ? NULL
								     : explain("start", code);
}

/* A daemon that has not answered once is not waited for again. */
static const char *ask(request_steps *steps)
{
	if (session.daemon_is_silent)
		return NULL;

	struct request_result result = request_run(steps);

	session.daemon_is_silent = result.daemon_is_silent;
	return result.problem;
}

static const char *start_session(const struct lttng_request *request)
{
	const char *problem = daemon_acquire();

	if (problem)
		return problem;
	found = allocate_shared(sizeof(*found));
	session.request = *request;
	session.name = request->session ? request->session
					: format_text("thapi-%d-%" PRIu64, getpid(), request->run);
	list_rules(request);
	return ask(start);
}

/* The user's session goes on, since other runs may be using it. */
static const char *stop(void)
{
	const char *problem = found->is_ours && found->is_running
				      ? ending_stop(session.name, session.request.trace_directory)
				      : NULL;

	if (!found->is_configured || !open_handle())
		return problem;

	uint64_t discarded = count_discarded();

	found->discarded =
		discarded > found->discarded_before ? discarded - found->discarded_before : 0;
	if (!found->is_ours && !session_exists())
		return "it is gone, or its daemon is";
	for (size_t i = 0; !found->is_ours && i < found->rules_added; i++)
		switch_rule(&session.rules.items[i], false);
	return problem;
}

static const char *destroy(void)
{
	return ending_destroy(session.name, session.request.trace_directory);
}

static const char *destroy_without_waiting(void)
{
	lttng_destroy_session_no_wait(session.name);
	return NULL;
}

/* LTTng's own codes do not say why its consumer could not write. */
static const char *add_disk_error(const char *problem)
{
	static const char block[64u << 10];
	const char *path = format_text("%s/.thapi-probe", session.request.trace_directory);

	if (!file_create(path, block, sizeof(block)))
		return format_text("%s (its directory cannot be written: %s)", problem,
				   strerror(errno));
	unlink(path);
	return problem;
}

static const char *stop_session(uint64_t *discarded)
{
	if (!found) {
		daemon_release(false);
		return NULL;
	}

	const char *problem = ask(stop);

	if (found->is_ours && problem)
		ask(destroy_without_waiting);
	else if (found->is_ours)
		problem = ask(destroy);
	if (problem && found->is_ours && !session.request.url)
		problem = add_disk_error(problem);
	*discarded = found->discarded;
	if (!session.daemon_is_silent)
		daemon_release(problem);
	found = NULL;
	return problem ? format_text(
				 "LTTng cannot end session '%s': %s; the trace may lack events, and the counters do not",
				 session.name, problem)
		       : NULL;
}

const struct lttng_module iprof_lttng_module = { start_session, stop_session };
