#include "xprof/record/launch/mirror.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "xprof/record/launch/copies.h"
#include "xprof/record/launch/ended.h"
#include "xprof/record/launch/survivors.h"
#include "xprof/store/run/description.h"
#include "xprof/store/run/stacks.h"
#include "xprof/store/trace/packet_files.h"

#define MAX_NESTING 8
#define METADATA_FILE RUN_TRACE_DIRECTORY "/metadata"

typedef void file_visitor(const struct mirror *mirror, const char *path, enum mirror_extent extent);

static bool has_live_process; /* with a counter file, in the latest update */

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static void for_each_file(const struct mirror *mirror, const char *directory, file_visitor *visit,
			  enum mirror_extent extent)
{
	struct dirent **entries = NULL;
	int count = scandirat(copies_scratch, directory, &entries, is_visible, NULL);
	char path[NAME_MAX + 1];

	copies_check(count >= 0 || errno == ENOENT);
	ended_look_again();
	for (int i = 0; i < count; i++) {
		errno = ENAMETOOLONG;
		if (copies_check(snprintf(path, sizeof(path), "%s/%s", directory,
					  entries[i]->d_name) < (int)sizeof(path)))
			visit(mirror, path, extent);
		free(entries[i]);
	}
	free(entries);
}

/* A child made by a raw clone goes on writing to its parent's files. */
static bool is_finished(const char *path, uint32_t pid)
{
	return process_has_ended(pid) && !survivors_write_to(copies_scratch, path);
}

static void update_counter_file(const struct mirror *mirror, const char *path,
				enum mirror_extent extent)
{
	struct stat status;

	if (fstatat(copies_scratch, path, &status, 0) || !S_ISREG(status.st_mode))
		return;

	uint32_t pid = (uint32_t)strtoul(basename(path), NULL, 10);
	bool has_ended = pid && is_finished(path, pid);
	bool leaves = has_ended && extent != MIRROR_ALL;

	has_live_process |= pid && !has_ended;
	if ((leaves || extent >= MIRROR_SNAPSHOT) && copy_content(path, copies_read(path)) &&
	    leaves) {
		mirror->status->has_moved_a_process = true;
		copies_remove_original(path);
	}
}

/* False for a stray file, and for one that a ring has dropped. */
static bool read_first_header(const char *path, struct packet_header *header)
{
	int file = openat(copies_scratch, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	if (file < 0) {
		copies_check(errno == ENOENT);
		return false;
	}

	bool is_packet = packet_header_read(file, 0, header) && header->magic == CTF_MAGIC;

	close(file);
	return is_packet;
}

static void update_packet_file(struct packet_file file, bool is_full, enum mirror_extent extent)
{
	struct packet_path path = packet_file_path(file);
	struct packet_header header;

	if ((!is_full && extent == MIRROR_FULL_PACKETS) || !read_first_header(path.text, &header))
		return;

	bool leaves = is_full || (extent != MIRROR_ALL && is_finished(path.text, header.vpid));

	if ((leaves || extent >= MIRROR_SNAPSHOT) && copy_packets(path.text) && leaves)
		copies_remove_original(path.text);
}

/* That is once its stream has a later file, and not merely a stray one with such a name. */
static bool is_full(struct packet_files files, size_t index)
{
	const struct packet_file *next = &files.items[index + 1];
	struct packet_header header;

	if (index + 1 == files.count || next->stream != files.items[index].stream)
		return false;

	struct packet_path path = packet_file_path(*next);

	return read_first_header(path.text, &header) && header.stream == next->stream &&
	       header.sequence == next->sequence;
}

static void update_packet_files(const struct mirror *mirror, enum mirror_extent extent)
{
	struct packet_files files;

	if (mirror->is_ring && extent == MIRROR_FULL_PACKETS)
		return;
	copy_directory(RUN_TRACE_DIRECTORY);
	copies_check(packet_files_list(copies_scratch, &files) || errno == ENOENT);
	ended_look_again();
	for (size_t i = 0; i < files.count; i++)
		update_packet_file(files.items[i], !mirror->is_ring && is_full(files, i), extent);
	free(files.items);
	if (mirror->is_ring)
		copies_remove_dropped_packets();
}

/* LTTng's directories. */
static void copy_tree(const struct mirror *mirror, const char *path, enum mirror_extent extent)
{
	static int depth;
	struct stat status;

	if (fstatat(copies_scratch, path, &status, AT_SYMLINK_NOFOLLOW)) {
		copies_check(errno == ENOENT);
	} else if (S_ISDIR(status.st_mode) && depth < MAX_NESTING) {
		copy_directory(path);
		depth++;
		for_each_file(mirror, path, copy_tree, extent);
		depth--;
	} else if (depth && S_ISREG(status.st_mode)) {
		copy_growing_file(path);
	}
}

const char *mirror_loss(const struct mirror *mirror, const char *cause)
{
	return format_text("cannot move the run to '%s': %s; the rest is in '%s'",
			   mirror->run_directory, cause, mirror->scratch);
}

/* So that a later replay knows too. This happens three times at most, so it may allocate. */
static void copy_description_with_loss(const struct mirror *mirror, const char *loss)
{
	struct description description;

	if (description_read(&description, mirror->scratch))
		return;
	ARRAY_APPEND(description.losses, loss);

	char *text = strdup(description_text(&description));

	copy_content(RUN_DESCRIPTION_FILE, (struct file_content){ text, text ? strlen(text) : 0 });
}

void mirror_note_live_processes(const struct mirror *mirror)
{
	static bool is_noted;

	if (is_noted || !has_live_process || copies_error)
		return;
	is_noted = true;
	copy_description_with_loss(
		mirror,
		format_text("this copy was made while a process still recorded in '%s' on %s",
			    mirror->scratch, host_name()));
}

int mirror_open(const struct mirror *mirror)
{
	return copies_open(mirror->scratch, mirror->run_directory, &mirror->status->progress);
}

/* The tally comes first, since an aborted job leaves little time. The control file counts the
 * others, and the description says that the run has ended, so both are read before what they
 * promise. */
static void copy_everything(const struct mirror *mirror, enum mirror_extent extent)
{
	struct file_content description = copies_read(RUN_DESCRIPTION_FILE);
	struct file_content control = copies_read(RUN_CONTROL_FILE);

	for_each_file(mirror, RUN_COUNTERS_DIRECTORY, update_counter_file, extent);
	mirror->status->has_copied_final_counters = extent == MIRROR_ALL && !copies_error;
	copy_content(RUN_SCHEMA_FILE, copies_read(RUN_SCHEMA_FILE));
	update_packet_files(mirror, extent);
	copy_content(METADATA_FILE, copies_read(METADATA_FILE));
	copy_growing_file(RUN_SAMPLES_FILE);
	if (extent == MIRROR_ALL)
		for_each_file(mirror, RUN_TRACE_DIRECTORY, copy_tree, extent);
	copy_content(RUN_CONTROL_FILE, control);

	if (extent == MIRROR_ALL ? !copies_error : !copy_exists(RUN_DESCRIPTION_FILE)) {
		copy_content(RUN_DESCRIPTION_FILE, description);
		return;
	}
	free(description.bytes);
	if (extent == MIRROR_ALL)
		copy_description_with_loss(mirror, mirror_loss(mirror, strerror(copies_error)));
}

int mirror_update(const struct mirror *mirror, enum mirror_extent extent)
{
	copies_error = 0;
	has_live_process = false;
	copy_directory(RUN_COUNTERS_DIRECTORY);
	if (extent >= MIRROR_SNAPSHOT) {
		copy_everything(mirror, extent);
		return copies_error;
	}
	if (extent == MIRROR_ENDED_PROCESSES)
		for_each_file(mirror, RUN_COUNTERS_DIRECTORY, update_counter_file, extent);
	update_packet_files(mirror, extent);
	return copies_error;
}
