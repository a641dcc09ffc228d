#include "xprof/base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "utils/format/counters.h"
#include "xprof/base/memory.h"
#include "xprof/base/variables.h"

#define FIRST_CAPACITY (64u << 10)
/* No file of a run is larger. */
#define LARGEST_FILE COUNTERS_MAX_SIZE

/* Files under /proc do not tell their size. Returns an errno value. */
static int read_to_end(int file, struct file_content *content)
{
	for (size_t capacity = 0;;) {
		if (content->size > LARGEST_FILE)
			return EFBIG;
		if (content->size == capacity) {
			capacity = capacity ? capacity * 2 : FIRST_CAPACITY;

			char *larger = realloc(content->bytes, capacity);

			if (!larger)
				return ENOMEM;
			content->bytes = larger;
		}

		ssize_t count =
			read(file, content->bytes + content->size, capacity - content->size);

		if (count <= 0)
			return count ? errno : 0;
		content->size += (size_t)count;
	}
}

bool file_read(const char *path, struct file_content *content)
{
	return file_read_at(AT_FDCWD, path, content);
}

bool file_read_at(int directory, const char *path, struct file_content *content)
{
	int file = openat(directory, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	*content = (struct file_content){ NULL, 0 };
	if (file < 0)
		return false;

	struct stat status;
	int error = !fstat(file, &status) && status.st_size > LARGEST_FILE
			    ? EFBIG
			    : read_to_end(file, content);

	close(file);
	if (error) {
		free(content->bytes);
		*content = (struct file_content){ NULL, 0 };
	}
	errno = error;
	return !error;
}

char *file_read_text(const char *path, size_t *size)
{
	struct file_content file;
	char *text = file_read(path, &file) ? copy_text(file.bytes, file.size) : NULL;

	free(file.bytes);
	if (size)
		*size = file.size;
	return text;
}

bool file_write_at(int file, const char *bytes, size_t size, uint64_t offset)
{
	for (ssize_t count = 0; size;
	     size -= (size_t)count, bytes += count, offset += (uint64_t)count)
		if ((count = pwrite(file, bytes, size, (off_t)offset)) < 0)
			return false;
	return true;
}

bool file_create(const char *path, const void *bytes, size_t size)
{
	int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (file < 0)
		return false;

	int error = file_write_at(file, bytes, size, 0) ? 0 : errno;

	if (close(file) && !error)
		error = errno;
	if (error)
		unlink(path);
	errno = error;
	return !error;
}

void *file_map(const char *path, size_t size)
{
	int file = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
	struct stat status;
	void *mapping = MAP_FAILED;
	int error = EPROTO;

	if (file < 0)
		return NULL;
	if (fstat(file, &status) || status.st_uid != geteuid()) {
		error = EACCES;
	} else if ((size_t)status.st_size == size) {
		mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
		error = errno;
	}
	close(file);
	errno = error;
	return mapping == MAP_FAILED ? NULL : mapping;
}

bool file_replace(const char *directory, const char *name, const void *bytes, size_t size)
{
	const char *draft = format_text("%s/.%s", directory, name);

	return file_create(draft, bytes, size) &&
	       !rename(draft, format_text("%s/%s", directory, name));
}

bool file_overwrite(int directory, const char *path, const void *bytes, size_t size)
{
	int file = openat(directory, path, O_WRONLY | O_CLOEXEC | O_NOFOLLOW);
	struct stat old;

	if (file < 0)
		return false;

	/* What is added comes first, so that the old content stays if there is no room for it. */
	size_t old_size = fstat(file, &old) ? size : (size_t)old.st_size;
	bool fits = size <= old_size ||
		    file_write_at(file, (const char *)bytes + old_size, size - old_size, old_size);
	bool is_written = fits && file_write_at(file, bytes, size, 0);
	int error = errno;

	is_written &= !ftruncate(file, (off_t)(fits ? size : old_size));
	is_written &= !close(file);
	errno = error;
	return is_written;
}

bool file_update(const char *directory, const char *name, const void *bytes, size_t size)
{
	if (file_replace(directory, name, bytes, size))
		return true;

	int error = errno;

	if (error_is_lack_of_room(error) &&
	    file_overwrite(AT_FDCWD, format_text("%s/%s", directory, name), bytes, size))
		return true;
	errno = error;
	return false;
}

static const char *temporary_directory(void)
{
	return variable_or("TMPDIR", "/tmp");
}

int file_temporary(void)
{
	char *path = format_text("%s/iprof-XXXXXX", temporary_directory());
	int file = mkostemp(path, O_CLOEXEC);

	if (file >= 0)
		unlink(path);
	return file;
}

const char *file_temporary_problem(int error)
{
	return format_text("a temporary file in '%s' failed: %s", temporary_directory(),
			   strerror(error));
}

bool error_is_lack_of_room(int error)
{
	return error == ENOSPC || error == EDQUOT;
}

/* FNV-1a */
uint64_t content_hash(const char *bytes, size_t size)
{
	uint64_t hash = 0xcbf29ce484222325;

	for (size_t i = 0; i < size; i++)
		hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3;
	return hash;
}
