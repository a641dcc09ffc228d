/* It runs for as long as the application does, so nothing here is allocated for good. */
#include "xprof/launch/mirror.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "utils/format/control.h"
#include "utils/format/packets.h"

#include "xprof/files.h"
#include "xprof/stacks/stacks.h"

#define MAX_NESTING 8

/* How far a file's copy has come. */
struct copy {
	char path[NAME_MAX + 1];
	uint64_t size;
	uint64_t hash;
	bool exists;
};

static int from, to;
static bool has_ring;
static void *copies;
static int first_error;

static bool check(bool succeeded)
{
	if (!succeeded && !first_error)
		first_error = errno ? errno : EIO;
	return succeeded;
}

static int by_path(const void *left, const void *right)
{
	return strcmp(left, right);
}

static struct copy *copy_of(const char *path)
{
	struct copy **found = tfind(path, &copies, by_path);
	struct copy *copy = found ? *found : calloc(1, sizeof(*copy));

	if (!found && check(copy)) {
		snprintf(copy->path, sizeof(copy->path), "%s", path);
		found = tsearch(copy, &copies, by_path);
		if (!check(found))
			free(copy);
	}
	/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the tree has it */
	return found ? *found : NULL;
}

static void forget(struct copy *copy)
{
	if (copy)
		tdelete(copy->path, &copies, by_path);
	free(copy);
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
	check(is_whole);
	is_whole = file >= 0 && check(!close(file)) && is_whole;
	if (as_draft && !is_whole)
		unlinkat(to, draft_of(path), 0);
	return is_whole && (!as_draft || check(!renameat(to, draft_of(path), to, path)));
}

static bool copy_range(int source, int file, uint64_t start, uint64_t end)
{
	static char block[1u << 20];

	for (ssize_t count = 0; start < end; start += (uint64_t)count) {
		errno = EIO;
		count = pread(source, block,
			      end - start < sizeof(block) ? end - start : sizeof(block),
			      (off_t)start);
		if (count <= 0 || !file_write_at(file, block, (size_t)count, start))
			return false;
	}
	return true;
}

/* The content size is stored after the events and the last time that it covers,
 * so it is read first. */
static bool read_packet_header(int source, struct packet_header *header)
{
	uint64_t content_bits;

	if (pread(source, &content_bits, sizeof(content_bits),
		  offsetof(struct packet_header, content_bits)) != sizeof(content_bits) ||
	    pread(source, header, sizeof(*header), 0) != sizeof(*header))
		return false;
	header->content_bits = content_bits;
	return true;
}

/* For a file that only grows, a packet's header aside. */
static bool append(const char *path, struct copy *copy, bool is_packet)
{
	int source = openat(from, path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
	struct packet_header header = { 0 };
	struct stat status = { 0 };
	bool is_copied = check(source >= 0 && !fstat(source, &status) &&
			       (!is_packet || read_packet_header(source, &header)));
	uint64_t size = is_packet ? header.content_bits / CHAR_BIT : (uint64_t)status.st_size;

	if (is_copied && (!copy->exists || size > copy->size)) {
		int file = open_copy(path, !copy->exists);

		is_copied = close_copy(
			file, path, !copy->exists,
			file >= 0 && copy_range(source, file, copy->size, size) &&
				(!is_packet ||
				 (!ftruncate(file, status.st_size) &&
				  file_write_at(file, (const char *)&header, sizeof(header), 0))));
		copy->exists |= is_copied;
		copy->size = is_copied ? size : copy->size;
	}
	if (source >= 0)
		close(source);
	return is_copied;
}

static void replace(const char *path, struct file_content content)
{
	struct copy *copy = copy_of(path);
	uint64_t hash = content_hash(content.bytes, content.size);

	if (copy && content.bytes && (!copy->exists || copy->hash != hash)) {
		int file = open_copy(path, true);

		copy->exists = close_copy(
			file, path, true,
			file >= 0 && file_write_at(file, content.bytes, content.size, 0));
		copy->hash = hash;
	}
	free(content.bytes);
}

static struct file_content content_of(const char *path)
{
	struct file_content content;

	check(file_read_at(from, path, &content) || errno == ENOENT);
	return content;
}

static void for_each_file(int side, const char *directory, void (*visit)(const char *path))
{
	int descriptor = openat(side, directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW);
	DIR *entries = descriptor < 0 ? NULL : fdopendir(descriptor);
	char path[NAME_MAX + 1];

	check(entries || errno == ENOENT);
	for (const struct dirent *entry; entries && (entry = readdir(entries));) {
		errno = ENAMETOOLONG;
		if (entry->d_name[0] != '.' &&
		    check(snprintf(path, sizeof(path), "%s/%s", directory, entry->d_name) <
			  (int)sizeof(path)))
			visit(path);
	}
	if (entries)
		closedir(entries);
}

static void make_directory(const char *path)
{
	struct copy *copy = copy_of(path);

	if (copy && !copy->exists && !faccessat(from, path, F_OK, 0))
		copy->exists = check(!mkdirat(to, path, 0700) || errno == EEXIST);
}

static void replace_file(const char *path)
{
	replace(path, content_of(path));
}

static bool is_packet(const char *path)
{
	return isdigit((unsigned char)basename(path)[0]);
}

/* A packet is full once its stream has a later one.
 * Those may be met first, so `latest` remembers. */
static void move_if_full(const char *path)
{
	char *dash;
	char name[NAME_MAX + 1];
	unsigned long long stream = strtoull(basename(path), &dash, 10);

	if (!is_packet(path) || *dash != '-')
		return;
	snprintf(name, sizeof(name), "stream %llu", stream);

	uint64_t sequence = strtoull(dash + 1, NULL, 10);
	struct copy *latest = copy_of(name);
	struct copy *copy = latest && sequence < latest->size ? copy_of(path) : NULL;

	if (latest && sequence > latest->size)
		latest->size = sequence;
	if (copy && append(path, copy, true) && check(!unlinkat(from, path, 0)))
		forget(copy);
}

static void remove_if_dropped(const char *path)
{
	if (faccessat(from, path, F_OK, 0) && errno == ENOENT && check(!unlinkat(to, path, 0)))
		forget(copy_of(path));
}

static void copy_if_packet(const char *path)
{
	struct copy *copy = is_packet(path) ? copy_of(path) : NULL;

	if (copy && !append(path, copy, true) && !copy->exists)
		forget(copy);
	if (!strcmp(basename(path), "metadata"))
		replace_file(path);
}

/* LTTng's directories. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static void copy_tree(const char *path)
{
	static int depth;
	struct stat status;

	if (!check(!fstatat(from, path, &status, AT_SYMLINK_NOFOLLOW)))
		return;
	if (S_ISDIR(status.st_mode) && depth < MAX_NESTING) {
		make_directory(path);
		depth++;
		for_each_file(from, path, copy_tree);
		depth--;
	} else if (depth) {
		append(path, &(struct copy){ 0 }, false);
	}
}

static void move_full_packets(void)
{
	make_directory(RUN_TRACE_DIRECTORY);
	for (int pass = 0; pass < 2 && !has_ring; pass++)
		for_each_file(from, RUN_TRACE_DIRECTORY, move_if_full);
}

int mirror_open(const char *scratch, const char *run_directory, bool is_ring)
{
	has_ring = is_ring;
	from = open(scratch, O_PATH | O_DIRECTORY | O_CLOEXEC);
	to = from < 0 ? -1 : open(run_directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
	return to < 0 ? errno : 0;
}

/* The tally comes first, since an aborted job leaves little time. The control file counts the
 * others, and the description says that the run has ended, so both are read before what they
 * promise. */
int mirror_update(enum mirror_extent extent)
{
	first_error = 0;
	if (extent == MIRROR_FULL_PACKETS) {
		move_full_packets();
		return first_error;
	}

	struct file_content description = content_of(RUN_DESCRIPTION_FILE);
	struct file_content control = content_of(RUN_CONTROL_FILE);
	struct copy *samples =
		faccessat(from, RUN_SAMPLES_FILE, F_OK, 0) ? NULL : copy_of(RUN_SAMPLES_FILE);

	make_directory(RUN_COUNTERS_DIRECTORY);
	for_each_file(from, RUN_COUNTERS_DIRECTORY, replace_file);
	replace_file(RUN_SCHEMA_FILE);
	move_full_packets();
	for_each_file(from, RUN_TRACE_DIRECTORY, copy_if_packet);
	if (has_ring)
		for_each_file(to, RUN_TRACE_DIRECTORY, remove_if_dropped);
	if (samples)
		append(RUN_SAMPLES_FILE, samples, false);
	if (extent == MIRROR_ALL)
		for_each_file(from, RUN_TRACE_DIRECTORY, copy_tree);
	replace(RUN_CONTROL_FILE, control);
	replace(RUN_DESCRIPTION_FILE, description);
	return first_error;
}
