/* The CPU time and the resident memory of the command and of all that it starts. */
#include <fcntl.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "utils/format/pid_namespace.h"
#include "xprof/base/process_status.h"
#include "xprof/base/vector.h"
#include "xprof/record/samplers/sensors/source.h"

/* With more new ids than this, listing /proc is quicker than trying each. */
#define MOST_IDS_TO_TRY 512

struct member {
	pid_t pid;
	pid_t parent; /* 0 before its first reading */
	pid_t session;
	int file; /* of its status */
	clockid_t clock;
	uint64_t own_ns;
	uint64_t children_ns;	   /* of those that have ended, by the kernel */
	uint64_t seen_children_ns; /* likewise by our readings, for a parent that does not wait */
	uint64_t resident_pages;
	bool has_ended;
};

static struct live_sensor *cpu_time, *resident_memory;
/* Parents come before their children. */
static VECTOR(struct member) members;
static uint64_t ended_ns;   /* of those that have ended with no parent among the members */
static uint64_t command_ns; /* of the command itself, once it has ended */
static bool has_found_command;
static int load_file;
static pid_t last_ids[2]; /* the newest id at the last two readings, the earlier first */

static struct member *member_with(pid_t pid)
{
	FOR_EACH (member, members)
		if (member->pid == pid)
			return member;
	return NULL;
}

/* Unlike /proc, its clock counts nanoseconds. */
static bool read_own_time(struct member *member)
{
	struct timespec time;

	if (clock_gettime(member->clock, &time))
		return false;
	member->own_ns = (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
	return true;
}

/* A quick test, which most strangers fail. */
static bool may_be_child_of_member(pid_t pid)
{
	pid_t session = getsid(pid);

	FOR_EACH (member, members)
		if (session == pid || session == member->session || session == member->pid)
			return true;
	return false;
}

static void consider(pid_t pid, bool is_command)
{
	struct process_status status;
	clockid_t clock;

	/* A thread's id has no such clock. */
	if (!(is_command || may_be_child_of_member(pid)) || member_with(pid) ||
	    clock_getcpuclockid(pid, &clock))
		return;

	int file = process_status_open(pid);

	if (file < 0)
		return;
	if (process_status_reread(file, &status) && (is_command || member_with(status.parent)))
		VECTOR_APPEND(members, (struct member){ .pid = pid,
							.session = status.session,
							.file = file,
							.clock = clock });
	else
		close(file);
}

static pid_t newest_id(void)
{
	char text[128] = "";
	const char *space =
		pread(load_file, text, sizeof(text) - 1, 0) > 0 ? strrchr(text, ' ') : NULL;

	return space ? (pid_t)strtol(space, NULL, 10) : 0;
}

/* Ids are given out in order, so only the new ones need a look. Each gets two, since a process has
 * its id a moment before it can be seen. */
static void find_new_members(void)
{
	pid_t after = last_ids[0];
	pid_t newest = newest_id();

	last_ids[0] = last_ids[1];
	last_ids[1] = newest;
	if (newest && newest >= after && newest - after <= MOST_IDS_TO_TRY) {
		for (pid_t pid = after + 1; pid <= newest; pid++)
			consider(pid, false);
		return;
	}

	DIR *processes = opendir("/proc");

	for (pid_t pid; processes && (pid = process_next(processes));)
		if (!newest || (newest >= after ? pid > after : pid > after || pid <= newest))
			consider(pid, false);
	if (processes)
		closedir(processes);
}

static uint64_t time_of(const struct member *member)
{
	return member->own_ns + MAX(member->children_ns, member->seen_children_ns);
}

/* Returns its resident bytes. */
static uint64_t update(struct member *member)
{
	struct process_status status;

	member->has_ended = !process_status_reread(member->file, &status) || !read_own_time(member);
	if (member->has_ended)
		return 0;

	/* On its way from a fork to an exec, a process has its parent's memory. */
	const struct member *parent = member_with(status.parent);
	bool has_parents_memory =
		status.is_copy &&
		(!member->parent || (parent && parent->resident_pages == status.resident_pages));

	member->parent = status.parent;
	member->session = status.session;
	member->resident_pages = status.resident_pages;
	member->children_ns = status.children_ticks * (1000000000 / (uint64_t)sysconf(_SC_CLK_TCK));
	return has_parents_memory ? 0 : status.resident_pages * (uint64_t)getpagesize();
}

/* The kernel moves a process's time to its parent. */
static void remove_ended_members(struct command_use command)
{
	size_t kept = 0;

	for (size_t i = members.count; i-- > 0;) {
		const struct member *member = &members.items[i];
		struct member *parent = member_with(member->parent);

		if (!member->has_ended)
			continue;
		close(member->file);
		if (member->pid == (pid_t)command.pid)
			command_ns = time_of(member);
		else
			*(parent && parent < member ? &parent->seen_children_ns : &ended_ns) +=
				time_of(member);
	}
	FOR_EACH (member, members)
		if (!member->has_ended)
			members.items[kept++] = *member;
	members.count = kept;
}

static void read_processes(void)
{
	static bool has_told_memory;
	static uint64_t told_ns;
	struct command_use command = source_command();
	uint64_t bytes = 0;

	if (command.pid && !has_found_command)
		consider((pid_t)command.pid, true);
	has_found_command = command.pid;
	if (command.pid)
		find_new_members();
	FOR_EACH (member, members)
		bytes += update(member);
	remove_ended_members(command);

	uint64_t ns = ended_ns + MAX(command_ns, command.cpu_ns);

	FOR_EACH (member, members)
		ns += time_of(member);
	told_ns = MAX(told_ns, ns);
	sensor_count(cpu_time, told_ns, 0);
	/* Of a command that was over before the first reading, the kernel still knows the peak. */
	if (command.has_ended)
		bytes = has_told_memory ? 0 : command.peak_resident_bytes;
	if (bytes)
		sensor_set(resident_memory, (double)bytes);
	has_told_memory |= bytes > 0;
}

static void open_processes(void)
{
	if (pid_in_proc_mount() != (uint32_t)getpid()) {
		source_refuse("/proc does not show the application's processes");
		return;
	}
	cpu_time = sensor_add(
		(struct sensor_spec){ .name = "cpu_time", .unit = SENSOR_NS, .accumulates = true });
	resident_memory =
		sensor_add((struct sensor_spec){ .name = "resident_memory", .unit = SENSOR_BYTES });
	load_file = open("/proc/loadavg", O_RDONLY | O_CLOEXEC);
	last_ids[0] = last_ids[1] = getpid();
}

const struct sensor_source host_source = { HOST_SOURCE, open_processes, read_processes };
