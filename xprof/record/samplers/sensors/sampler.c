/* --sample: starts a process for each source of counters, and stores their totals.
 *
 * They are processes and not threads, since a vendor's library may hang in the dynamic linker or
 * the kernel, crash, or leave threads behind, and iprof must still fork, report and exit. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "xprof/base/files.h"
#include "xprof/base/waiting.h"
#include "xprof/record/samplers/sensors/shared.h"

#define SOURCES_VARIABLE "THAPI_SAMPLE_SOURCES"
/* The application waits this long at most for the first readings. */
#define START_LIMIT_NS SECOND_NS
/* A source that has not answered for this long is taken to hang. */
#define ANSWER_LIMIT_NS (SECOND_NS / 2)
#define SAVE_PERIOD_NS SECOND_NS

/* The first is of this run alone, and the others of its node. */
static const struct sensor_source *const sources[] = {
	&host_source,	&network_source, &cray_source, &rapl_source,	   &nvml_source,
	&sysman_source, &amdgpu_source,	 &cxi_source,  &infiniband_source,
};

_Static_assert(COUNT_OF(sources) <= MAX_SENSOR_SOURCES, "the file has no room for more");

static struct sampling sampling = { .readings = -1 };
static struct shared_sensors *shared;
static bool is_wanted[COUNT_OF(sources)];
static pid_t children[COUNT_OF(sources)]; /* 0 once one is reaped */
static pid_t successor;			  /* waits to sample the node, if another rank does */
static int totals_file = -1, node_lock = -1;
static uint64_t saved_ns;

static void choose_sources(void)
{
	const char *given = getenv(SOURCES_VARIABLE);
	bool wants_all = !given || !given[strspn(given, ", ")];
	const char *names = NULL;

	for (size_t i = 0; i < COUNT_OF(sources); i++) {
		is_wanted[i] = wants_all;
		names = join_text(names, ", ", sources[i]->name);
	}
	for (char *rest = wants_all ? NULL : keep_text(given), *name;
	     (name = strsep(&rest, ", "));) {
		size_t i = 0;

		while (i < COUNT_OF(sources) && strcasecmp(sources[i]->name, name) != 0)
			i++;
		if (i < COUNT_OF(sources))
			is_wanted[i] = true;
		else if (name[0])
			fail(EXIT_USAGE, SOURCES_VARIABLE ": unknown source '%s' (available: %s)",
			     name, names);
	}
}

/* One that hangs for good must not keep the application's pipes open. */
static void let_go_of_files(void)
{
	int nothing = open("/dev/null", O_RDWR);
	DIR *files = opendir("/proc/self/fd");

	for (const struct dirent *entry; files && (entry = readdir(files));) {
		int file = entry->d_name[0] == '.' ? -1 : (int)strtol(entry->d_name, NULL, 10);

		if (file < 0 || file == nothing || file == dirfd(files) ||
		    file == sampling.readings || file == node_lock)
			continue;
		if (file <= STDERR_FILENO)
			dup2(nothing, file);
		else
			close(file);
	}
	if (files)
		closedir(files);
}

/* The child ignores signals, and ends with its parent. */
static pid_t fork_helper(void)
{
	pid_t parent = getpid();
	struct rlimit limit;
	sigset_t all;
	sigset_t given;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &given);

	pid_t child = fork();

	if (child) {
		sigprocmask(SIG_SETMASK, &given, NULL);
		return child;
	}
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() != parent)
		_exit(0);
	prctl(PR_SET_NAME, "thapi-sampler");
	let_go_of_files();
	if (!getrlimit(RLIMIT_NOFILE, &limit))
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
	return 0;
}

static void give_up_on(size_t place, enum source_trouble trouble, const char *reason)
{
	struct stored_source *source = &shared->header.sources[place];

	snprintf(source->reason, sizeof(source->reason), "%s", reason);
	source->trouble = trouble;
	SHARED_SET(shared->readers[place].state, READER_DONE);
}

static void start_reader(size_t place)
{
	const char *name = sources[place]->name;

	if (!is_wanted[place] ||
	    (!strcmp(name, CXI_SOURCE) && !backends_find(sampling.run.description->backends, name)))
		return;
	SHARED_SET(shared->readers[place].state, READER_OPENING);
	children[place] = fork_helper();
	if (!children[place]) {
		reader_run(&sampling, sources[place], place);
		_exit(0);
	}
	if (children[place] < 0) {
		children[place] = 0;
		give_up_on(place, TROUBLE_REFUSED, strerror(errno));
	}
}

static void reap(size_t place, int options)
{
	int status = 0;

	if (!children[place] || !waitpid(children[place], &status, options))
		return;
	children[place] = 0;
	if (SHARED_GET(shared->readers[place].state) != READER_DONE)
		give_up_on(place, TROUBLE_DIED,
			   WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
}

static void start_readers_of_node(void)
{
	for (size_t i = 1; i < COUNT_OF(sources); i++)
		start_reader(i);
}

/* The lock is iprof's too, which gives it up when it stops. */
static _Noreturn void take_over_node(void)
{
	if (flock(node_lock, LOCK_EX))
		_exit(0);
	/* As a rule all ranks end together, and then there is nothing left to sample. */
	phase_wait(shared, PHASE_OPEN, 0);
	phase_wait(shared, PHASE_SAMPLE,
		   clock_monotonic_ns() + sampling.run.settings->sensor_interval_ns);
	if (SHARED_GET(shared->phase) == PHASE_SAMPLE) {
		sampling.takes_over = true;
		start_readers_of_node();
	}
	for (size_t i = 1; i < COUNT_OF(sources); i++)
		reap(i, 0);
	_exit(0);
}

/* One rank of a node holds its lock. Where the file system has no locks, the first rank samples. */
static void sample_node_or_stand_by(const char *lock)
{
	if (lock)
		node_lock = open(lock, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
	if (!lock || !flock(node_lock, LOCK_EX | LOCK_NB)) {
		start_readers_of_node();
	} else if (errno != EWOULDBLOCK) {
		if (!mkdir(format_text("%s-taken", lock), 0700))
			start_readers_of_node();
	} else if (!(successor = fork_helper())) {
		take_over_node();
	}
}

/* A job's ranks end a moment apart, which is no reason to wait for the next one's readers. */
static bool has_begun(size_t place, enum reader_state state)
{
	return state != READER_UNSTARTED && !(state == READER_OPENING && place && successor > 0);
}

static bool is_awaited(size_t place, enum reader_state wanted)
{
	const struct reader_status *status = &shared->readers[place];
	uint32_t state = SHARED_GET(status->state);
	uint64_t busy_since_ns = SHARED_GET(status->busy_since_ns);

	if (!has_begun(place, state) || state >= wanted)
		return false;
	if (wanted == READER_DONE)
		return !busy_since_ns || clock_monotonic_ns() - busy_since_ns < ANSWER_LIMIT_NS;
	return wanted == READER_OPEN || state == READER_OPEN;
}

static void await_readers(enum reader_state wanted, uint64_t limit_ns)
{
	struct wait wait = { .limit_ns = limit_ns };

	for (size_t i = 0; i < COUNT_OF(sources); i++)
		do
			reap(i, WNOHANG);
		while (is_awaited(i, wanted) && wait_goes_on(&wait, -1));
}

static void enter_phase(enum phase phase)
{
	SHARED_SET(shared->phase, phase);
	syscall(SYS_futex, &shared->phase, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

/* The header comes last, since it counts the sensors. */
static bool save_totals(void)
{
	struct sensors_header header = shared->header;

	header.sensor_count = MIN(header.sensor_count, MAX_SENSORS);
	saved_ns = clock_monotonic_ns();
	return file_write_at(totals_file, (const char *)shared->sensors,
			     header.sensor_count * sizeof(struct stored_sensor), sizeof(header)) &&
	       file_write_at(totals_file, (const char *)&header, sizeof(header), 0);
}

static int create_in_run(const char *name, int flags)
{
	return open(format_text("%s/%s", sampling.run.directory, name),
		    O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC | flags, 0600);
}

static bool make_files(void)
{
	shared->header = (struct sensors_header){ .magic = SENSORS_MAGIC,
						  .header_size = sizeof(struct sensors_header),
						  .sensor_size = sizeof(struct stored_sensor) };
	for (size_t i = 0; i < COUNT_OF(sources); i++)
		snprintf(shared->header.sources[i].name, sizeof(shared->header.sources[i].name),
			 "%s", sources[i]->name);
	totals_file = create_in_run(RUN_SENSORS_FILE, 0);
	return totals_file >= 0 && save_totals() &&
	       (!samplers_keep_each(sampling.run.settings) ||
		(sampling.readings = create_in_run(RUN_READINGS_FILE, O_APPEND)) >= 0);
}

static bool start_sampling(const struct sampled_run *run)
{
	sampling.run = *run;
	sampling.shared = shared = allocate_shared(sizeof(*shared));
	if (!make_files()) {
		say("counters are not sampled: cannot write to '%s': %s", run->directory,
		    strerror(errno));
		run->description->sensor_interval_ns = 0;
		return false;
	}
	start_reader(0);
	sample_node_or_stand_by(run->node_lock);
	/* The first readings are taken together, right before the launch. */
	await_readers(READER_OPEN, START_LIMIT_NS);
	enter_phase(PHASE_SAMPLE);
	await_readers(READER_SAMPLING, ANSWER_LIMIT_NS);
	return true;
}

static void follow_command(pid_t pid)
{
	SHARED_SET(shared->command.pid, (uint32_t)pid);
	shared->header.pid = (uint32_t)pid;
}

/* So that a killed iprof leaves most of them. It is called often enough for other reasons. */
static uint64_t save_now_and_then(void)
{
	if (clock_monotonic_ns() - saved_ns >= SAVE_PERIOD_NS)
		save_totals();
	return SAVE_PERIOD_NS;
}

static void end_reader(size_t place)
{
	const struct reader_status *status = &shared->readers[place];
	uint32_t state = SHARED_GET(status->state);
	uint64_t since_ns = SHARED_GET(status->busy_since_ns) ?: clock_monotonic_ns();
	uint64_t launch_ns = sampling.run.control->schedule.launch_ns;

	if (has_begun(place, state) && state != READER_DONE) {
		shared->header.sources[place].ns = MAX(since_ns, launch_ns) - launch_ns;
		give_up_on(place, TROUBLE_HUNG, "");
	}
	if (children[place])
		kill(children[place], SIGKILL);
}

/* A driver may take long to let a process go, and the report does not wait for that. */
static void reap_what_is_quick(void)
{
	struct wait wait = { .limit_ns = SECOND_NS / 50 };

	for (size_t i = 0; i < COUNT_OF(sources); i++)
		if (children[i])
			wait_and_reap(&wait, children[i], NULL);
	if (successor > 0)
		wait_and_reap(&wait, successor, NULL);
}

static uint64_t ns_of(struct timeval time)
{
	return (uint64_t)time.tv_sec * SECOND_NS + (uint64_t)time.tv_usec * 1000;
}

static void stop_sampling(const struct rusage *usage)
{
	shared->command.cpu_ns = ns_of(usage->ru_utime) + ns_of(usage->ru_stime);
	shared->command.peak_resident_bytes = (uint64_t)usage->ru_maxrss << 10;
	shared->command.has_ended = true;
	enter_phase(PHASE_STOP);
	await_readers(READER_DONE, 4 * ANSWER_LIMIT_NS);
	if (successor > 0)
		kill(successor, SIGKILL);
	for (size_t i = 0; i < COUNT_OF(sources); i++)
		end_reader(i);
	reap_what_is_quick();
	if (node_lock >= 0) {
		flock(node_lock, LOCK_UN);
		close(node_lock);
	}
	if (!save_totals())
		ARRAY_APPEND(sampling.run.description->losses,
			     format_text("the sampled counters could not be stored: %s",
					 strerror(errno)));
	close(totals_file);
	if (sampling.readings >= 0)
		close(sampling.readings);
}

const struct sampler sensor_sampler = { .prepare = choose_sources,
					.start = start_sampling,
					.follow = follow_command,
					.sample = save_now_and_then,
					.stop = stop_sampling };
