#include "xprof/record/launch/command.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "xprof/base/memory.h"

/* An errno value. */
static int why_not_executable(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return errno;
	if (S_ISDIR(status.st_mode))
		return EISDIR;
	return access(path, X_OK) ? errno : 0;
}

/* The first executable of that name, else the first file, else NULL. */
static const char *search_path(const char *name)
{
	const char *path = getenv("PATH");
	char *rest = keep_text(path ? path : "/bin:/usr/bin");
	const char *not_executable = NULL;

	for (const char *directory; name[0] && (directory = strsep(&rest, ":"));) {
		const char *candidate = format_text("%s/%s", directory[0] ? directory : ".", name);
		int error = why_not_executable(candidate);

		if (!error)
			return candidate;
		if (error == EACCES && !not_executable && !access(candidate, F_OK))
			not_executable = candidate;
	}
	return not_executable;
}

bool command_exists(const char *name)
{
	const char *path = strchr(name, '/') ? NULL : search_path(name);

	return !why_not_executable(name) || (path && !why_not_executable(path));
}

static _Noreturn void fail_to_find(const char *name)
{
	if (name[0] && !why_not_executable(name))
		fail(EXIT_NOT_FOUND, "%s: command not found in PATH; did you mean ./%s?", name,
		     name);
	fail(EXIT_NOT_FOUND, "%s: command not found", name);
}

static bool has_interpreter(int file, const Elf64_Ehdr *header)
{
	for (unsigned i = 0; i < header->e_phnum; i++) {
		Elf64_Phdr segment;
		off_t offset = (off_t)(header->e_phoff + (uint64_t)i * header->e_phentsize);

		if (pread(file, &segment, sizeof(segment), offset) == sizeof(segment) &&
		    segment.p_type == PT_INTERP)
			return true;
	}
	return false;
}

/* The dynamic linker ignores LD_PRELOAD for a program that gains privileges. */
static const char *why_untraceable(int file)
{
	struct stat status;
	Elf64_Ehdr header;

	if (fstat(file, &status) || read(file, &header, sizeof(header)) != sizeof(header) ||
	    memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
		return NULL;
	if (status.st_mode & S_ISUID && status.st_uid != getuid())
		return "is setuid";
	if (status.st_mode & S_ISGID && status.st_gid != getgid())
		return "is setgid";
	if (getuid() != 0 && fgetxattr(file, "security.capability", NULL, 0) > 0)
		return "has file capabilities";
	if (header.e_ident[EI_CLASS] != ELFCLASS64)
		return "is not a 64-bit program";
	return has_interpreter(file, &header) ? NULL : "is statically linked";
}

const char *command_find(const char *name)
{
	const char *path = strchr(name, '/') ? name : search_path(name);

	if (!path)
		fail_to_find(name);

	int error = why_not_executable(path);

	if (error)
		fail(error == ENOENT || error == ENOTDIR ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE,
		     "cannot run '%s': %s", path, strerror(error));

	int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	if (file >= 0) {
		const char *reason = why_untraceable(file);

		if (reason)
			say("'%s' %s, so its own calls cannot be traced", path, reason);
		close(file);
	}
	return path;
}
