#include "xprof/launch/orders.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "xprof/files.h"
#include "xprof/memory.h"

#define STARTING_TRIES 100
#define STARTING_PAUSE_NS 20000000

/* NULL, with errno set, unless it is a control file of this format and this user. */
static struct control *map_control(const char *path)
{
	int file = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
	struct stat status;
	struct control *control = MAP_FAILED;
	int error = EPROTO;

	if (file < 0)
		return NULL;
	if (fstat(file, &status) || status.st_uid != geteuid()) {
		error = EACCES;
	} else if (status.st_size == sizeof(*control)) {
		control = mmap(NULL, sizeof(*control), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
		error = control == MAP_FAILED ? errno : error;
	}
	close(file);
	errno = error;
	return control != MAP_FAILED &&
			       !memcmp(control->magic, CONTROL_MAGIC, sizeof(control->magic))
		       ? control
		       : NULL;
}

struct window window_make(const char *run_directory, uint64_t delay_ns, uint64_t duration_ns)
{
	struct control *control = map_control(format_text("%s/" RUN_CONTROL_FILE, run_directory));
	uint64_t opens_ns = clock_monotonic_ns() + delay_ns;

	if (!control)
		fail(EXIT_USAGE, "cannot map the run's control file in '%s': %s", run_directory,
		     strerror(errno));
	return (struct window){ control, delay_ns ? opens_ns : 0,
				duration_ns ? opens_ns + duration_ns : 0 };
}

const struct timespec *window_advance(struct window *window, struct timespec *wait)
{
	uint64_t now = clock_monotonic_ns();

	if (window->opens_ns && now >= window->opens_ns) {
		__atomic_fetch_and(&window->control->orders, ~(uint32_t)ORDER_WINDOW_CLOSED,
				   __ATOMIC_RELAXED);
		window->opens_ns = 0;
	}
	if (window->closes_ns && now >= window->closes_ns) {
		__atomic_fetch_or(&window->control->orders, ORDER_WINDOW_CLOSED, __ATOMIC_RELAXED);
		window->closes_ns = 0;
	}

	uint64_t next = window->opens_ns ? window->opens_ns : window->closes_ns;

	*wait = (struct timespec){ (time_t)((next - now) / 1000000000),
				   (long)((next - now) % 1000000000) };
	return next ? wait : NULL;
}

/* With a NUL after it. */
static struct file_content process_file(pid_t pid, const char *name)
{
	struct file_content file;

	if (!file_read(format_text("/proc/%d/%s", pid, name), &file))
		fail(EXIT_FAILURE, "--control: process %d: %s", pid,
		     strerror(errno == ENOENT ? ESRCH : errno));

	struct file_content copy = { copy_text(file.bytes, file.size), file.size };

	free(file.bytes);
	return copy;
}

/* iprof has it mapped, and so has a program that has made a call. */
static struct control *mapped_by(pid_t pid)
{
	char *lines = process_file(pid, "maps").bytes;
	struct control *control = NULL;

	for (const char *line; !control && (line = strsep(&lines, "\n"));)
		if (strstr(line, " rw-s ") && strchr(line, '/') &&
		    !strcmp(strrchr(line, '/') + 1, RUN_CONTROL_FILE))
			control = map_control(strchr(line, '/'));
	return control;
}

static struct control *in_environment_of(pid_t pid)
{
	static const char variable[] = RUN_DIRECTORY_VARIABLE "=";
	struct file_content file = process_file(pid, "environ");

	for (const char *entry = file.bytes; entry < file.bytes + file.size;
	     entry += strlen(entry) + 1)
		if (!strncmp(entry, variable, strlen(variable)))
			return map_control(
				format_text("%s/" RUN_CONTROL_FILE, entry + strlen(variable)));
	return NULL;
}

/* A script may come here right after it has started iprof. */
static struct control *control_of(pid_t pid)
{
	for (int try = 0; try < STARTING_TRIES; try++) {
		struct control *control = mapped_by(pid);

		if (control || (control = in_environment_of(pid)))
			return control;
		nanosleep(&(struct timespec){ 0, STARTING_PAUSE_NS }, NULL);
	}
	fail(EXIT_FAILURE,
	     "--control: process %d is neither an iprof that is recording nor a program under one",
	     pid);
}

void orders_send(pid_t pid, bool start)
{
	struct stat status;

	if (!stat(format_text("/proc/%d", pid), &status) && status.st_uid != geteuid())
		fail(EXIT_FAILURE, "--control: process %d belongs to another user", pid);

	struct control *control = control_of(pid);
	uint32_t old = __atomic_load_n(&control->orders, __ATOMIC_RELAXED);

	while (!__atomic_compare_exchange_n(&control->orders, &old,
					    ((old & ~(uint32_t)ORDER_START) + ORDER_NUMBER) |
						    (start ? ORDER_START : 0),
					    true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
		;
	if (start && old & ORDER_WINDOW_CLOSED)
		say("the switch is on, but nothing is recorded before --delay or after --duration");
}
