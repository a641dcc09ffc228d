#include "utils/sinks/subscribers/plugins.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "utils/base/forks.h"
#include "utils/base/lock.h"
#include "utils/base/objects.h"
#include "utils/record/guard.h"
#include "utils/record/names.h"
#include "utils/record/session.h"
#include "utils/sinks/subscribers/calls.h"

#define WAIT_LIMIT_S 1

struct plugin {
	__typeof__(&thapi_subscriber_init) init;
	__typeof__(&thapi_subscriber_finish) finish;
};

struct channel *device_channel;
struct channel *annotation_channel;

/* Held while a plugin initialises, so that no other thread's event comes first. */
static pthread_mutex_t opening = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
/* These are under the tracer's lock, and only grow. */
static struct plugin plugins[MAX_SUBSCRIBERS];
static unsigned plugin_count;
static struct channel *channels;
static bool has_finished;

/* This thread may hold the dynamic linker's lock, for which the plugin may be waiting. */
static bool lock_opening(void)
{
	struct timespec deadline;

	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec += WAIT_LIMIT_S;
	if (!pthread_mutex_timedlock(&opening, &deadline))
		return true;
	name_remark(
		"a subscriber took over %d s to start, and may have missed events of other threads",
		WAIT_LIMIT_S);
	return false;
}

static void unlock_opening(bool is_locked)
{
	if (is_locked)
		pthread_mutex_unlock(&opening);
}

/* Each stream to each plugin, whichever of the two came first. */
static void offer_streams(void)
{
	struct all_guards outer = guard_raise_all();

	tracer_lock();
	for (struct channel *channel = channels; channel && !has_finished; channel = channel->next)
		while (channel->offers < plugin_count) {
			struct plugin plugin = plugins[channel->offers++];

			tracer_unlock();
			plugin.init(THAPI_SUBSCRIBER_VERSION, &channel->stream);
			tracer_lock();
		}
	tracer_unlock();
	guard_restore_all(&outer);
}

static void load(const char *path)
{
	void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
	struct plugin plugin = { NULL, NULL };

	if (library && (plugin.init = libc_dlsym(library, "thapi_subscriber_init")))
		plugin.finish = libc_dlsym(library, "thapi_subscriber_finish");
	if (!plugin.finish) {
		name_remark("a process ran without a subscriber: %s", dlerror());
		return;
	}
	tracer_lock();
	plugins[plugin_count++] = plugin;
	tracer_unlock();
}

void plugins_load(void)
{
	static bool tried;
	const char *given = secure_getenv(SUBSCRIBERS_VARIABLE);

	if (!given || !session_join() || !session_has_subscribers ||
	    __atomic_exchange_n(&tried, true, __ATOMIC_RELAXED))
		return;

	bool is_locked = lock_opening();
	char *list = strdup(given);

	for (char *rest = list; rest && plugin_count < MAX_SUBSCRIBERS;)
		load(strsep(&rest, ","));
	free(list);
	offer_streams();
	unlock_opening(is_locked);
}

static struct channel *find(const char *name)
{
	struct channel *channel = channels;

	while (channel && strcmp(channel->stream.name, name) != 0)
		channel = channel->next;
	return channel;
}

static bool is_the_tracers(const char *name)
{
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		if (!strcmp(backend_names[i], name))
			return true;
	return !strcmp(name, "device") || !strcmp(name, "annotations");
}

static struct channel *add(const char *name)
{
	struct channel *channel = malloc(sizeof(*channel));
	struct channel **last = &channels;

	if (!channel)
		return NULL;
	channel_init(channel, name, !is_the_tracers(name));
	while (*last)
		last = &(*last)->next;
	*last = channel;
	return channel;
}

static struct channel *open_channel(const char *name)
{
	plugins_load();
	tracer_lock();

	struct channel *channel = find(name);

	if (!channel)
		channel = add(name);
	tracer_unlock();
	offer_streams();
	return channel;
}

struct channel *plugins_open_channel(const char *name)
{
	bool is_locked = lock_opening();
	struct channel *channel = open_channel(name);

	unlock_opening(is_locked);
	return channel;
}

void plugins_start(const struct backend *backend)
{
	if (!session_has_subscribers)
		return;

	bool is_locked = lock_opening();

	if (!annotation_channel)
		annotation_channel = open_channel("annotations");
	if (backend && !device_channel)
		device_channel = open_channel("device");
	if (backend)
		calls_connect(backend, open_channel(backend->name));
	unlock_opening(is_locked);
}

void plugins_finish(void)
{
	if (!plugin_count)
		return;

	bool is_locked = lock_opening();
	struct all_guards outer = guard_raise_all();

	tracer_lock();
	has_finished = true;
	for (struct channel *channel = channels; channel; channel = channel->next)
		channel_close(channel);
	for (struct channel *channel = channels; channel; channel = channel->next)
		for (unsigned i = 0; i < channel->offers; i++) {
			tracer_unlock();
			plugins[i].finish(&channel->stream);
			tracer_lock();
		}
	tracer_unlock();
	guard_restore_all(&outer);
	unlock_opening(is_locked);
}

static void reset_in_child(void)
{
	opening = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}
RESET_AFTER_FORK(reset_in_child);
