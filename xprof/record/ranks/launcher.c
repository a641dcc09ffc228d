#include "xprof/record/ranks/launcher.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "xprof/base/files.h"
#include "xprof/base/memory.h"
#include "xprof/base/rank_set.h"

#define MAX_ANCESTORS 32
/* From here on they stand for the batch script, the shell of salloc and the like. */
#define FIRST_SPECIAL_STEP 0xfffffff0

static const char *variable(const char *name)
{
	const char *value = name ? getenv(name) : NULL;

	return value && value[0] ? value : NULL;
}

static bool read_number(const char *name, uint32_t *number)
{
	uint32_t read;
	const char *rest = variable(name) ? rank_read(variable(name), &read) : NULL;

	if (rest && !rest[0])
		*number = read;
	return rest && !rest[0];
}

/* Open MPI 4's namespaces repeat after 65,536 launches, and its random key does not. */
static const char *open_mpi_id(void)
{
	const char *key = variable("OMPI_MCA_orte_precondition_transports");
	const char *space = variable("PMIX_NAMESPACE");

	return key && space ? format_text("%s %s", key, space) : key ? key : space;
}

static const char *control_port_of(pid_t pid)
{
	static const char option[] = "\0--control-port";
	size_t size;
	const char *words = file_read_text(format_text("/proc/%d/cmdline", pid), &size);
	const char *found = words ? memmem(words, size, option, sizeof(option)) : NULL;

	return found ? found + sizeof(option) : NULL;
}

static pid_t parent_of(pid_t pid)
{
	const char *status = file_read_text(format_text("/proc/%d/status", pid), NULL);
	const char *line = status ? strstr(status, "\nPPid:") : NULL;

	return line ? (pid_t)strtol(line + strlen("\nPPid:"), NULL, 10) : 0;
}

static pid_t hydra_proxy(void)
{
	pid_t pid = getppid();

	for (int i = 0; pid > 0 && i < MAX_ANCESTORS; i++, pid = parent_of(pid))
		if (control_port_of(pid))
			return pid;
	return 0;
}

/* MPICH's Hydra gives two jobs the same environment, but each has its own port while it runs. */
static const char *hydra_id(void)
{
	return variable("I_MPI_HYDRA_UUID") ? variable("I_MPI_HYDRA_UUID")
					    : control_port_of(hydra_proxy());
}

static const char *pals_id(void)
{
	return variable("PALS_APID");
}

/* A batch script has a rank too, and so has the shell of `srun --pty`. */
static const char *slurm_id(void)
{
	const char *job = variable("SLURM_JOB_ID");
	const char *step = variable("SLURM_STEP_ID");
	const char *restarts = variable("SLURM_RESTART_COUNT");

	if (!job || !step || strtoull(step, NULL, 10) >= FIRST_SPECIAL_STEP ||
	    variable("SLURM_PTY_PORT"))
		return NULL;
	return format_text("%s.%s %s", job, step, restarts ? restarts : "");
}

static const char *pmix_id(void)
{
	return variable("PMIX_NAMESPACE");
}

/* The innermost first: the ranks of an mpirun inherit what Slurm told its daemons. */
static const struct launcher {
	const char *name;
	const char *rank, *size, *other_size;
	const char *sign; /* a variable that must be set too */
	const char *(*id)(void);
} launchers[] = {
	{ "Open MPI", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", NULL, NULL, open_mpi_id },
	{ "Hydra", "PMI_RANK", "PMI_SIZE", NULL, NULL, hydra_id },
	{ "Hydra", "PMI_ID", NULL, NULL, "PMI_PORT", hydra_id },
	{ "PALS", "PALS_RANKID", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", NULL, pals_id },
	/* Where a container hides the proxy. */
	{ "Hydra", "PMI_RANK", "PMI_SIZE", NULL, "MPI_LOCALNRANKS", slurm_id },
	{ "Slurm", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", NULL, NULL, slurm_id },
	{ "PMIx", "PMIX_RANK", NULL, NULL, NULL, pmix_id },
};

/* Without an id it is the first that at least gives a rank. */
static struct membership ask_launchers(void)
{
	struct membership without_id = { .size = 1 };

	for (size_t i = 0; i < COUNT_OF(launchers); i++) {
		const struct launcher *each = &launchers[i];
		struct membership found = { .launcher = each->name };

		if (!read_number(each->rank, &found.rank) || (each->sign && !variable(each->sign)))
			continue;
		if (!read_number(each->size, &found.size))
			read_number(each->other_size, &found.size);
		found.id = each->id();
		found.needs_signal = !strcmp(each->name, "Hydra") &&
				     (variable("PMI_FD") || variable("PMI_PORT"));
		if (found.id) {
			found.launch = format_text("%s %d", found.id,
						   each->id == hydra_id ? hydra_proxy() : 0);
			return found;
		}
		if (!without_id.launcher && strcmp(each->name, "Slurm") != 0)
			without_id = found;
	}
	return without_id;
}

static bool take_own_number(const char *name, uint32_t *number)
{
	if (variable(name) && !read_number(name, number))
		fail(EXIT_USAGE, "%s must be a number under %u, not '%s'", name, MAX_RANKS,
		     variable(name));
	return variable(name);
}

struct membership launcher_identify(void)
{
	struct membership self = ask_launchers();

	if (take_own_number("THAPI_RANK", &self.rank) && !self.launcher)
		self = (struct membership){ .launcher = "THAPI_RANK", .rank = self.rank };
	if (variable("THAPI_RANK"))
		self.launch = NULL;
	if (take_own_number("THAPI_SIZE", &self.size) && self.size > 1 && !self.launcher)
		fail(EXIT_USAGE,
		     "THAPI_SIZE is set, but neither a launcher nor THAPI_RANK gives a rank");
	if (self.size == 1)
		return (struct membership){ .size = 1 };
	if (self.size && self.rank >= self.size)
		fail(EXIT_USAGE,
		     "there is no rank %u in a job of %u; see THAPI_RANK and THAPI_SIZE", self.rank,
		     self.size);
	if (variable("THAPI_JOBID")) {
		self.id = variable("THAPI_JOBID");
		self.id_is_given = true;
	}
	if (!self.id && !self.rank)
		say("each rank makes a run of its own, since nothing names their job; set THAPI_JOBID to merge them");
	debug("%s says rank %u of %u in '%s'", self.launcher, self.rank, self.size,
	      self.id ? self.id : "");
	return self;
}

void launcher_warn_about(const char *command)
{
	static const char *const names[] = { "mpirun", "mpiexec", "orterun", "prterun",
					     "srun",   "aprun",	  "jsrun" };
	const char *name = basename(command);

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (strlen(names[i]) == strcspn(name, ".") &&
		    !strncmp(name, names[i], strlen(names[i])))
			say("only the ranks on this node are traced; for all of them use: %s ... iprof -- PROGRAM",
			    name);
}
