#include "xprof/record/scratch/copies.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "utils/base/compiler.h"
#include "xprof/store/trace/packet_files.h"

struct copy {
	char path[NAME_MAX + 1];
	uint64_t size;
	uint64_t hash;
	uint64_t last_packet; /* its offset */
	bool exists;
	bool has_packets;
	struct copy *next_dropped;
};

int copies_scratch;
int copies_error;

static int to;
static void *copies;
static volatile uint64_t *steps;
static struct copy *dropped;

int copies_open(const char *scratch, const char *run_directory, volatile uint64_t *progress)
{
	steps = progress;
	copies_scratch = open(scratch, O_PATH | O_DIRECTORY | O_CLOEXEC);
	to = copies_scratch < 0 ? -1 : open(run_directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
	return to < 0 ? errno : 0;
}

bool copies_check(bool succeeded)
{
	++*steps;
	if (!succeeded && !copies_error)
		copies_error = errno ? errno : EIO;
	return succeeded;
}

static int by_path(const void *left, const void *right)
{
	return strcmp(left, right);
}

static struct copy *known_copy(const char *path)
{
	struct copy **found = tfind(path, &copies, by_path);

	return found ? *found : NULL;
}

static struct copy *copy_of(const char *path)
{
	struct copy *copy = known_copy(path);

	if (copy)
		return copy;
	copy = calloc(1, sizeof(*copy));
	if (!copies_check(copy))
		return NULL;
	snprintf(copy->path, sizeof(copy->path), "%s", path);
	if (copies_check(tsearch(copy, &copies, by_path)))
		return copy;
	free(copy);
	return NULL;
}

static void forget(struct copy *copy)
{
	if (copy)
		tdelete(copy->path, &copies, by_path);
	free(copy);
}

bool copy_exists(const char *path)
{
	const struct copy *copy = known_copy(path);

	return copy && copy->exists;
}

static const char *draft_of(const char *path)
{
	static char draft[NAME_MAX + 2];

	snprintf(draft, sizeof(draft), "%.*s.%s", (int)(basename(path) - path), path,
		 basename(path));
	return draft;
}

/* Readers pass over a draft's name. */
static int open_copy(const char *path, bool as_draft)
{
	return openat(to, as_draft ? draft_of(path) : path,
		      O_WRONLY | O_CLOEXEC | O_NOFOLLOW | (as_draft ? O_CREAT | O_TRUNC : 0), 0600);
}

static bool close_copy(int file, const char *path, bool as_draft, bool is_whole)
{
	copies_check(is_whole);
	is_whole = file >= 0 && copies_check(!close(file)) && is_whole;
	if (as_draft && !is_whole)
		unlinkat(to, draft_of(path), 0);
	return is_whole && (!as_draft || copies_check(!renameat(to, draft_of(path), to, path)));
}

struct file_content copies_read(const char *path)
{
	struct file_content content;

	copies_check(file_read_at(copies_scratch, path, &content) || errno == ENOENT);
	return content;
}

static bool replace(const char *path, struct file_content content)
{
	int earlier_error = copies_error;

	copies_error = 0;

	int file = open_copy(path, true);
	bool is_replaced = close_copy(
		file, path, true, file >= 0 && file_write_at(file, content.bytes, content.size, 0));

	if (error_is_lack_of_room(copies_error))
		is_replaced = file_overwrite(to, path, content.bytes, content.size);
	if (is_replaced || earlier_error)
		copies_error = earlier_error;
	return is_replaced;
}

bool copy_content(const char *path, struct file_content content)
{
	struct copy *copy = content.bytes ? copy_of(path) : NULL;
	uint64_t hash = content_hash(content.bytes, content.size);
	bool is_copied = copy && ((copy->exists && copy->hash == hash) || replace(path, content));

	if (is_copied) {
		copy->exists = true;
		copy->hash = hash;
	}
	free(content.bytes);
	return is_copied;
}

static bool copy_range(int source, int file, uint64_t start, uint64_t end)
{
	static char block[1u << 20];

	for (ssize_t count = 0; start < end; start += (uint64_t)count, ++*steps) {
		errno = EIO;
		count = pread(source, block,
			      end - start < sizeof(block) ? end - start : sizeof(block),
			      (off_t)start);
		if (count <= 0 || !file_write_at(file, block, (size_t)count, start))
			return false;
	}
	return true;
}

/* How far a file has been written. For packets also the headers of two, which may be one. */
struct extent {
	uint64_t file_size, end, last_packet;
	struct packet_header resumed, last;
};

static bool find_last_packet(int source, const struct copy *copy, struct extent *extent)
{
	for (uint64_t at = copy->last_packet; at < extent->file_size;
	     at += extent->last.packet_bits / CHAR_BIT) {
		errno = EBADMSG;
		if (!packet_header_read(source, at, &extent->last) ||
		    !packet_header_is_sound(&extent->last))
			return false;
		if (at == copy->last_packet)
			extent->resumed = extent->last;
		extent->last_packet = at;
		extent->end = at + extent->last.content_bits / CHAR_BIT;
	}
	return true;
}

static bool write_header(int file, const struct packet_header *header, uint64_t offset)
{
	return file_write_at(file, (const char *)header, sizeof(*header), offset);
}

/* To a reader, what is new is the padding of the packet where the copy had ended, until the last
 * write here. */
static bool write_rest(int source, int file, const struct copy *copy, const struct extent *extent)
{
	return copy_range(source, file, copy->size, extent->end) &&
	       (!copy->has_packets || (!ftruncate(file, (off_t)extent->file_size) &&
				       write_header(file, &extent->last, extent->last_packet) &&
				       write_header(file, &extent->resumed, copy->last_packet)));
}

static bool append_from(int source, struct copy *copy)
{
	struct stat status;

	if (!copies_check(!fstat(source, &status)))
		return false;

	struct extent extent = { .file_size = (uint64_t)status.st_size,
				 .end = (uint64_t)status.st_size };

	if (copy->has_packets && !copies_check(find_last_packet(source, copy, &extent)))
		return false;
	if (copy->exists && extent.end <= copy->size)
		return true;

	int file = open_copy(copy->path, !copy->exists);

	if (!close_copy(file, copy->path, !copy->exists,
			file >= 0 && write_rest(source, file, copy, &extent)))
		return false;
	copy->exists = true;
	copy->size = extent.end;
	copy->last_packet = extent.last_packet;
	return true;
}

static bool append(const char *path, bool has_packets)
{
	int source = openat(copies_scratch, path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);

	if (source < 0) {
		copies_check(errno == ENOENT);
		return false;
	}

	struct copy *copy = copy_of(path);

	if (copy)
		copy->has_packets = has_packets;

	bool is_copied = copy && append_from(source, copy);

	close(source);
	return is_copied;
}

bool copy_growing_file(const char *path)
{
	return append(path, false);
}

bool copy_packets(const char *path)
{
	return append(path, true);
}

void copy_directory(const char *path)
{
	struct copy *copy = copy_of(path);

	if (copy && !copy->exists && !faccessat(copies_scratch, path, F_OK, 0))
		copy->exists = copies_check(!mkdirat(to, path, 0700) || errno == EEXIST);
}

bool copies_remove_original(const char *path)
{
	if (!copies_check(!unlinkat(copies_scratch, path, 0)))
		return false;
	forget(known_copy(path));
	return true;
}

static void list_if_dropped(const void *node, VISIT visit, UNUSED int depth)
{
	struct copy *copy = *(struct copy *const *)node;

	if ((visit == postorder || visit == leaf) && copy->has_packets &&
	    faccessat(copies_scratch, copy->path, F_OK, 0) && errno == ENOENT) {
		copy->next_dropped = dropped;
		dropped = copy;
	}
}

void copies_remove_dropped_packets(void)
{
	twalk(copies, list_if_dropped);
	for (struct copy *copy; (copy = dropped);) {
		dropped = copy->next_dropped;
		if (copies_check(!unlinkat(to, copy->path, 0) || errno == ENOENT))
			forget(copy);
	}
}
