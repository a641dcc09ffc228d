/*
 * Counts the device memory that a program allocated and never freed, and prints it at exit. It
 * sees only the calls that are recorded: none while the switch is off, or with -m minimal.
 *
 *     cc -shared -fPIC $(pkg-config --cflags thapi) leaks.c -o leaks.so -pthread
 *     iprof --subscriber leaks.so -- ./app
 */
#include <fnmatch.h>
#include <inttypes.h>
#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <thapi_subscriber.h>
#include <unistd.h>

enum action { ALLOCATES, ALLOCATES_THROUGH, RETAINS, RELEASES };

/* `handle` names an argument. With ALLOCATES_THROUGH it points to where the handle was put. */
static const struct rule {
	const char *stream, *functions;
	enum action action;
	const char *handle, *size;
} rules[] = {
	{ "cl", "clCreateBuffer*", ALLOCATES, "result", "size" },
	{ "cl", "clRetainMemObject", RETAINS, "memobj", NULL },
	{ "cl", "clReleaseMemObject", RELEASES, "memobj", NULL },
	{ "cl", "clSVMAlloc*", ALLOCATES, "result", "size" },
	{ "cl", "clSVMFree*", RELEASES, "svm_pointer", NULL },
	{ "cl", "cl[DS]*MemAllocINTEL", ALLOCATES, "result", "size" },
	{ "cl", "clMem*FreeINTEL", RELEASES, "ptr", NULL },
	{ "cuda", "cuMemAlloc*", ALLOCATES_THROUGH, "dptr", "bytesize" },
	{ "cuda", "cuMemFree*", RELEASES, "dptr", NULL },
	{ "ze", "zeMemAlloc[DS]*", ALLOCATES_THROUGH, "pptr", "size" },
	{ "ze", "zeMemFree*", RELEASES, "ptr", NULL },
};

static struct account {
	const char *stream;
	void *live; /* a tree of allocations */
	uint64_t count, bytes, ever;
} accounts[] = { { .stream = "cl" }, { .stream = "cuda" }, { .stream = "ze" } };

struct allocation {
	uint64_t handle, bytes, references;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int by_handle(const void *left, const void *right)
{
	return memcmp(left, right, sizeof(uint64_t));
}

static void add(struct account *account, uint64_t handle, uint64_t bytes)
{
	struct allocation *added = malloc(sizeof(*added));

	if (!added)
		return;
	*added = (struct allocation){ handle, bytes, 1 };

	struct allocation **stored = tsearch(added, &account->live, by_handle);

	if (!stored || *stored != added) {
		free(added);
		return;
	}
	account->count++;
	account->ever++;
	account->bytes += bytes;
}

static void count_reference(struct account *account, uint64_t handle, int change)
{
	struct allocation **stored = tfind(&handle, &account->live, by_handle);
	struct allocation *known = stored ? *stored : NULL;

	if (!known || (known->references += change))
		return;
	account->count--;
	account->bytes -= known->bytes;
	tdelete(&handle, &account->live, by_handle);
	free(known);
}

static void apply(const struct rule *rule, const struct thapi_event *event, struct account *account)
{
	struct thapi_value handle;
	struct thapi_value size = { 0 };

	if (thapi_event_find(event, rule->handle, &handle) ||
	    (rule->size && thapi_event_find(event, rule->size, &size)))
		return;
	pthread_mutex_lock(&lock);
	if (rule->action == ALLOCATES)
		add(account, handle.as.natural, size.as.natural);
	else if (rule->action == ALLOCATES_THROUGH)
		add(account, *(const uint64_t *)handle.as.pointer, size.as.natural);
	else
		count_reference(account, handle.as.natural, rule->action == RETAINS ? 1 : -1);
	pthread_mutex_unlock(&lock);
}

/* A release counts before its call: afterwards another thread may already have the same handle. */
static void on_call(const struct thapi_event *event, void *account)
{
	for (const struct rule *rule = rules; rule < rules + sizeof(rules) / sizeof(*rules); rule++)
		if (event->type ==
			    (rule->action == RELEASES ? THAPI_EVENT_BEGIN : THAPI_EVENT_END) &&
		    !event->failed && !strcmp(rule->stream, event->stream->name) &&
		    !fnmatch(rule->functions, event->name, 0))
			apply(rule, event, account);
}

static struct account *account_of(const struct thapi_stream *stream)
{
	for (size_t i = 0; i < sizeof(accounts) / sizeof(*accounts); i++)
		if (!strcmp(accounts[i].stream, stream->name))
			return &accounts[i];
	return NULL;
}

/* A forked child has no part in its parent's allocations. */
static void forget_all(void)
{
	lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	for (size_t i = 0; i < sizeof(accounts) / sizeof(*accounts); i++)
		accounts[i] = (struct account){ .stream = accounts[i].stream };
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(NULL, NULL, forget_all);
}

void thapi_subscriber_init(unsigned version, struct thapi_stream *stream)
{
	if (version >= THAPI_SUBSCRIBER_VERSION && account_of(stream))
		thapi_subscribe(stream, THAPI_EVENT_ANY, on_call, account_of(stream));
}

void thapi_subscriber_finish(struct thapi_stream *stream)
{
	const struct account *account = account_of(stream);

	if (account && account->ever)
		fprintf(stderr,
			"leaks: %s: %" PRIu64 " bytes in %" PRIu64 " of %" PRIu64
			" allocations were never freed in process %d\n",
			stream->name, account->bytes, account->count, account->ever, getpid());
}
