#include "xprof/record/scratch/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "xprof/base/memory.h"
#include "xprof/base/paths.h"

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

/* An errno value. FUSE with direct I/O, 9p and some shared folders refuse shared mappings.
 * A directory in which no file can be made passes, and the real files then name that cause. */
static int why_unmappable(const char *directory)
{
	char *path = format_text("%s/.thapi-XXXXXX", directory);
	int file = mkostemp(path, O_CLOEXEC);

	if (file < 0)
		return 0;

	void *mapping = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	int error = mapping == MAP_FAILED ? errno : 0;

	if (!error)
		munmap(mapping, 1);
	close(file);
	unlink(path);
	return error;
}

/* NULL if processes can record there. */
static const char *why_unfit(const char *directory)
{
	if (is_shared(directory))
		return "is on a shared file system";

	int error = why_unmappable(directory);

	return error ? format_text("is on a file system whose files cannot be mapped (%s)",
				   strerror(error))
		     : NULL;
}

static const char *local_place(void)
{
	const char *places[] = { getenv("TMPDIR"), "/tmp", "/dev/shm" };

	for (size_t i = 0; i < COUNT_OF(places); i++)
		if (places[i] && !access(places[i], W_OK | X_OK) && !why_unfit(places[i]))
			return places[i];
	return NULL;
}

const char *scratch_create(const char *run_directory, const char *wanted)
{
	const char *reason = wanted ? NULL : why_unfit(run_directory);

	if (!wanted && !reason)
		return NULL;

	const char *place = wanted ? wanted : local_place();

	if (!place)
		fail(EXIT_USAGE,
		     "'%s' %s, and TMPDIR, /tmp and /dev/shm are no local place to record in; use --scratch",
		     run_directory, reason);

	path_refuse_if_planted("--scratch", place);

	char *pattern = format_text("%s/thapi-XXXXXX", place);
	const char *made = (directory_make(place, 0700) || errno == EEXIST) && mkdtemp(pattern)
				   ? path_absolute(pattern)
				   : NULL;

	if (!made)
		fail(EXIT_USAGE, "--scratch: cannot create a directory in '%s': %s", place,
		     strerror(errno));

	int error = wanted ? why_unmappable(made) : 0;

	if (error) {
		rmdir(made);
		fail(EXIT_USAGE, "--scratch: the files in '%s' cannot be mapped: %s", place,
		     strerror(error));
	}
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
