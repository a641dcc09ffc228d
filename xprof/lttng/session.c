#include <inttypes.h>
#include <lttng/lttng.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "xprof/lttng/daemon.h"
#include "xprof/lttng/module.h"

#define CHANNEL "thapi"
#define SUBBUFFER_SIZE (1u << 20)
#define SUBBUFFER_COUNT 4
/* A full buffer makes the application wait, but a consumer that has died must not hang it. */
#define BLOCKING_US 2000000

const struct lttng_module iprof_lttng_module = { lttng_start_session, lttng_stop_session,
						 lttng_read };

struct rule {
	struct lttng_event *event;
	const char *filter;
};

static struct {
	const char *name;
	bool is_ours;
	bool is_running;
	struct lttng_handle *handle;
	const char *channel; /* NULL for the default */
	ARRAY(struct rule) rules;
	uint64_t discarded_before;
} session;

static const char *explain(const char *step, int code)
{
	return format_text("LTTng cannot %s session '%s': %s", step, session.name,
			   lttng_strerror(code));
}

static int add_channel(struct lttng_domain *domain)
{
	struct lttng_channel *channel = lttng_channel_create(domain);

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

/* Ours, else the first, else NULL for the default. */
static const char *choose_channel(void)
{
	struct lttng_channel *channels = NULL;
	int count = lttng_list_channels(session.handle, &channels);
	const char *chosen = NULL;

	for (int i = 0; i < count; i++)
		if (!chosen || !strcmp(channels[i].name, CHANNEL))
			chosen = keep_text(channels[i].name);
	free(channels);
	return chosen;
}

static int add_rule(const char *pattern, const char *filter)
{
	struct lttng_event *event = lttng_event_create();

	if (!event)
		return -LTTNG_ERR_NOMEM;
	snprintf(event->name, sizeof(event->name), "%s", pattern);
	event->type = LTTNG_EVENT_TRACEPOINT;
	event->loglevel_type = LTTNG_EVENT_LOGLEVEL_ALL;
	event->loglevel = -1;

	int code = lttng_enable_event_with_filter(session.handle, event, session.channel, filter);

	ARRAY_APPEND(session.rules, (struct rule){ event, filter });
	return code;
}

static int add_rules(const struct schema *schema, const struct lttng_request *request)
{
	const char *of_this_run = format_text("thapi_run == %" PRIu64, request->run);
	/* Always true. It only makes the rule this run's own,
	 * beside other runs' in a user's session. */
	const char *unique = format_text("%1$" PRIu64 " == %1$" PRIu64, request->run);
	char *globs = keep_text(request->events ? request->events : "");
	const char *previous = "";
	int code = 0;

	FOR_EACH (type, schema->events) {
		const char *pattern =
			format_text("%.*s:*", (int)strcspn((*type)->name, ":"), (*type)->name);

		if (code >= 0 && strcmp(pattern, previous) != 0)
			code = add_rule(pattern, of_this_run);
		previous = pattern;
	}
	for (const char *glob; code >= 0 && (glob = strsep(&globs, ", "));)
		if (glob[0])
			code = add_rule(glob, unique);
	return code;
}

/* A session that has run takes no new channel or context, and then gets the events as it is. */
static int configure(const struct schema *schema, const struct lttng_request *request)
{
	struct lttng_domain domain = { .type = LTTNG_DOMAIN_UST, .buf_type = LTTNG_BUFFER_PER_UID };

	session.handle = lttng_create_handle(session.name, &domain);
	if (!session.handle)
		return -LTTNG_ERR_NOMEM;

	int code = add_channel(&domain);

	if (code < 0 && session.is_ours)
		return code;
	session.discarded_before = count_discarded();
	session.channel = choose_channel();
	lttng_add_context(session.handle,
			  &(struct lttng_event_context){ .ctx = LTTNG_EVENT_CONTEXT_VPID }, NULL,
			  session.channel);
	lttng_add_context(session.handle,
			  &(struct lttng_event_context){ .ctx = LTTNG_EVENT_CONTEXT_VTID }, NULL,
			  session.channel);
	return add_rules(schema, request);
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

const char *lttng_start_session(const struct lttng_request *request, const struct schema *schema)
{
	const char *problem = daemon_acquire();
	int code;

	if (problem)
		return problem;
	session.name = request->session ? request->session
					: format_text("thapi-%d-%" PRIu64, getpid(), request->run);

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
		session.is_ours = true;
	}
	if ((code = configure(schema, request)) < 0)
		return explain("configure", code);
	code = lttng_start_tracing(session.name);
	session.is_running = code >= 0;
	return code >= 0 || code == -LTTNG_ERR_TRACE_ALREADY_STARTED ? NULL
								     : explain("start", code);
}

const char *lttng_stop_session(uint64_t *discarded)
{
	/* The user's session goes on, since other runs may be using it. */
	int code = session.is_ours && session.is_running ? lttng_stop_tracing(session.name) : 0;

	if (session.handle) {
		*discarded = count_discarded() - session.discarded_before;
		FOR_EACH (rule, session.rules) {
			if (!session.is_ours)
				lttng_disable_event_ext(session.handle, rule->event,
							session.channel, rule->filter);
			lttng_event_destroy(rule->event);
		}
		lttng_destroy_handle(session.handle);
	}

	int destroyed = session.is_ours ? lttng_destroy_session(session.name) : 0;

	code = code < 0 ? code : destroyed;
	daemon_release();

	const char *problem = code < 0 ? explain("stop", code) : NULL;

	memset(&session, 0, sizeof(session));
	return problem;
}
