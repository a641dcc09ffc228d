#include "utils/subscribe/plugins.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "utils/intercept/guard.h"
#include "utils/intercept/objects.h"
#include "utils/record/names.h"
#include "utils/record/session.h"
#include "utils/subscribe/calls.h"

struct plugin {
	__typeof__(&thapi_subscriber_init) init;
	__typeof__(&thapi_subscriber_finish) finish;
};

struct channel *device_channel;
struct channel *annotation_channel;

/* Held while a plugin initialises, so that no other thread's event comes first. */
static pthread_mutex_t opening = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct plugin plugins[MAX_SUBSCRIBERS];
static unsigned plugin_count;
static struct channel *channels;
static bool has_finished;

static void load(const char *path)
{
	void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
	struct plugin plugin = { NULL, NULL };

	if (library && (plugin.init = libc_dlsym(library, "thapi_subscriber_init")))
		plugin.finish = libc_dlsym(library, "thapi_subscriber_finish");
	if (plugin.finish)
		plugins[plugin_count++] = plugin;
	else
		name_remark("a process ran without a subscriber: %s", dlerror());
}

void plugins_load(void)
{
	static bool tried;
	const char *given = secure_getenv(SUBSCRIBERS_VARIABLE);

	if (!given || !session_join() || !session_has_subscribers)
		return;
	pthread_mutex_lock(&opening);

	char *list = tried ? NULL : strdup(given);

	tried = true;
	for (char *rest = list; rest && plugin_count < MAX_SUBSCRIBERS;)
		load(strsep(&rest, ","));
	free(list);
	pthread_mutex_unlock(&opening);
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
		if (!strcmp(backends[i]->name, name))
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

	struct all_guards outer = guard_raise_all();

	for (unsigned i = 0; i < plugin_count && !has_finished; i++)
		plugins[i].init(THAPI_SUBSCRIBER_VERSION, &channel->stream);
	guard_restore_all(&outer);
	return channel;
}

struct channel *plugins_open_channel(const char *name)
{
	plugins_load();
	pthread_mutex_lock(&opening);

	struct channel *channel = find(name);

	if (!channel)
		channel = add(name);
	pthread_mutex_unlock(&opening);
	return channel;
}

void plugins_start(const struct backend *backend)
{
	if (!session_has_subscribers)
		return;
	pthread_mutex_lock(&opening);
	if (!annotation_channel)
		annotation_channel = plugins_open_channel("annotations");
	if (backend && !device_channel)
		device_channel = plugins_open_channel("device");
	if (backend)
		calls_connect(backend, plugins_open_channel(backend->name));
	pthread_mutex_unlock(&opening);
}

void plugins_finish(void)
{
	if (!plugin_count)
		return;
	pthread_mutex_lock(&opening);

	struct all_guards outer = guard_raise_all();

	has_finished = true;
	for (struct channel *channel = channels; channel; channel = channel->next)
		channel_close(channel);
	for (struct channel *channel = channels; channel; channel = channel->next)
		for (unsigned i = 0; i < plugin_count; i++)
			plugins[i].finish(&channel->stream);
	guard_restore_all(&outer);
	pthread_mutex_unlock(&opening);
}

void plugins_after_fork_in_child(void)
{
	opening = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}
