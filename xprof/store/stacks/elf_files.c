#include "xprof/store/stacks/elf_files.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static int open_vdso(void)
{
	const ElfW(Ehdr) *image = (const void *)getauxval(AT_SYSINFO_EHDR);
	int copy = image ? memfd_create("vdso", MFD_CLOEXEC) : -1;

	if (copy >= 0)
		(void)!write(copy, image,
			     image->e_shoff + (size_t)image->e_shnum * image->e_shentsize);
	return copy;
}

uint64_t elf_file_changed_ns(const char *path)
{
	struct stat status;

	if (path[0] != '/' || stat(path, &status) || !S_ISREG(status.st_mode))
		return 0;
	return (uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;
}

int elf_file_open(const struct code_file *file)
{
	if (!strcmp(file->path, "[vdso]"))
		return open_vdso();
	if (elf_file_changed_ns(file->path) != file->changed_ns || file->path[0] != '/')
		return -1;
	return open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

const struct code_file *elf_file_named(const char *path, uint64_t changed_ns)
{
	static struct index files = { .value_size = sizeof(struct code_file) };
	struct code_file *file = index_get(&files, INDEX_KEY(path, changed_ns));

	if (!file->path)
		*file = (struct code_file){ .path = keep_text(path), .changed_ns = changed_ns };
	return file;
}
