#include "xprof/launch/scratch.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "xprof/memory.h"
#include "xprof/paths.h"

static bool is_shared(const char *path)
{
	enum {
		NFS = 0x6969,
		LUSTRE = 0x0bd00bd0,
		GPFS = 0x47504653,
		BEEGFS = 0x19830326,
		CEPH = 0x00c36400
	};
	struct statfs system;

	if (statfs(path, &system))
		return false;
	return system.f_type == NFS || system.f_type == LUSTRE || system.f_type == GPFS ||
	       system.f_type == BEEGFS || system.f_type == CEPH;
}

static const char *local_place(void)
{
	const char *places[] = { getenv("TMPDIR"), "/tmp", "/dev/shm" };

	for (size_t i = 0; i < COUNT_OF(places); i++)
		if (places[i] && !access(places[i], W_OK | X_OK) && !is_shared(places[i]))
			return places[i];
	return NULL;
}

const char *scratch_create(const char *run_directory, const char *wanted)
{
	if (!wanted && !is_shared(run_directory))
		return NULL;

	const char *place = wanted ? wanted : local_place();

	if (!place)
		fail(EXIT_USAGE,
		     "'%s' is on a shared file system, and TMPDIR, /tmp and /dev/shm are no local place to record in; use --scratch",
		     run_directory);

	path_refuse_if_planted("--scratch", place);

	char *pattern = format_text("%s/thapi-XXXXXX", place);
	const char *made = (directory_make(place, 0700) || errno == EEXIST) && mkdtemp(pattern)
				   ? path_absolute(pattern)
				   : NULL;

	if (!made)
		fail(EXIT_USAGE, "--scratch: cannot create a directory in '%s': %s", place,
		     strerror(errno));
	debug("recording in %s", made);
	return made;
}

void scratch_keep_lttng_local(void)
{
	const char *home = getenv("HOME");
	struct stat status;

	if (getenv("LTTNG_HOME") || !home || !is_shared(home) || !local_place())
		return;

	const char *local = format_text("%s/thapi-lttng-%u", local_place(), geteuid());

	mkdir(local, 0700);
	if (lstat(local, &status) || !S_ISDIR(status.st_mode) || status.st_uid != geteuid())
		fail(EXIT_USAGE, "'%s' is not a directory of yours; set LTTNG_HOME to a local one",
		     local);
	setenv("LTTNG_HOME", local, 1);
}
