#include "utils/record/session.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "utils/base/lock.h"
#include "utils/format/boot.h"
#include "utils/format/switch_log.h"
#include "utils/record/process.h"

struct control *session;
bool session_counts_cycles;
bool session_keeps_events;
bool session_has_subscribers;
bool session_reports;
bool session_is_minimal;
bool session_filters_work;
bool session_captures_ranges;
bool session_takes_stacks;
bool session_hashes_transfers;
bool session_has_stopped;
struct switch_log *session_switch_log;

static char directory[PATH_MAX];
static char control_path[PATH_MAX + sizeof(RUN_CONTROL_FILE)];
static bool tried_to_join;

static void remember_directory(void)
{
	const char *value = secure_getenv(RUN_DIRECTORY_VARIABLE);

	if (!directory[0] && value && strlen(value) < sizeof(directory))
		memcpy(directory, value, strlen(value) + 1);
}

const char *session_directory(void)
{
	return directory;
}

static bool is_ours(const struct control *control)
{
	return !memcmp(control->magic, CONTROL_MAGIC, sizeof(control->magic)) &&
	       control->version == FORMAT_VERSION;
}

/* Sets errno when it returns NULL. */
static struct control *map_control(int file)
{
	static struct control copy;

	if (read(file, &copy, sizeof(copy)) != sizeof(copy) || !is_ours(&copy)) {
		errno = EPROTO;
		return NULL;
	}

	uint64_t boot = boot_identity();

	/* Neither the clock nor a mapping is shared with another node. */
	if (boot && copy.boot && boot != copy.boot) {
		errno = EREMOTE;
		return NULL;
	}

	void *mapping = mmap(NULL, sizeof(copy), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);

	return mapping == MAP_FAILED ? NULL : mapping;
}

/* Static, because the calling thread's stack may be small. */
static char text[PATH_MAX + 256];

/* It is gone once iprof has stopped sampling. */
static struct switch_log *map_switch_log(void)
{
	snprintf(text, sizeof(text), "%s/" RUN_SWITCH_LOG_FILE, directory);

	int file = open(text, O_RDWR | O_CLOEXEC | O_NOFOLLOW);

	if (file < 0)
		return NULL;

	void *log =
		mmap(NULL, sizeof(struct switch_log), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);

	close(file);
	return log == MAP_FAILED ? NULL : log;
}

static void open_control(bool may_complain)
{
	snprintf(control_path, sizeof(control_path), "%s/" RUN_CONTROL_FILE, directory);

	int file = open(control_path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
	struct control *control = file < 0 ? NULL : map_control(file);

	if (control) {
		session_counts_cycles = control->clock_kind == CLOCK_KIND_CYCLES;
		session_keeps_events = control->transport != TRANSPORT_NONE;
		session_is_minimal = control->mode == MODE_MINIMAL;
		session_has_subscribers = control->has_subscribers;
		session_reports = session_keeps_events || session_has_subscribers;
		session_filters_work = scope_filters_work(&control->scope);
		session_captures_ranges = scope_has(&control->scope, GLOB_CAPTURE_RANGE);
		session_takes_stacks = control->call_stacks;
		session_hashes_transfers = control->hashes_transfers;
		session_switch_log = control->logs_switches ? map_switch_log() : NULL;
		process_remember_start();
		session = control;
	} else if (may_complain) {
		snprintf(
			text, sizeof(text),
			"THAPI: process %d is not traced: cannot use %s/" RUN_CONTROL_FILE ": %s\n",
			getpid(), directory,
			errno == EREMOTE ? "iprof runs on another node; start it under the launcher"
					 : strerror(errno));
		(void)!write(STDERR_FILENO, text, strlen(text));
	}
	if (file >= 0)
		close(file);
}

static bool join(bool is_needed)
{
	if (__atomic_load_n(&tried_to_join, __ATOMIC_ACQUIRE))
		return session;

	int saved_errno = errno;
	int cancel_state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	tracer_lock();
	remember_directory();
	if (!tried_to_join && directory[0])
		open_control(is_needed);
	if (session || is_needed)
		__atomic_store_n(&tried_to_join, true, __ATOMIC_RELEASE);
	tracer_unlock();
	pthread_setcancelstate(cancel_state, NULL);
	errno = saved_errno;
	return session;
}

bool session_join(void)
{
	return join(true);
}

void session_join_quietly(void)
{
	join(false);
}

int session_try_access(void)
{
	int file = open(control_path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);

	if (file < 0)
		return errno == EMFILE || errno == ENFILE ? 0 : errno;
	close(file);
	return 0;
}

bool session_wants_backend(const char *name)
{
	char item[32];

	if (!session_join())
		return false;

	int length = snprintf(item, sizeof(item), ",%s,", name);

	return memmem(session->backends, sizeof(session->backends), item, (size_t)length);
}

uint64_t session_ns_since(uint64_t ticks)
{
	struct clock_pair now = clock_pair_now(session->clock_kind);

	return (uint64_t)((double)(now.ticks - ticks) * clock_ns_per_tick(session->start, now));
}
