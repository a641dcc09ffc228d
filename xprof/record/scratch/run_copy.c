#include "xprof/record/scratch/run_copy.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "xprof/record/scratch/copies.h"
#include "xprof/record/scratch/ended.h"
#include "xprof/record/survivors.h"
#include "xprof/store/run/description.h"
#include "xprof/store/run/sensor_format.h"
#include "xprof/store/run/stacks.h"
#include "xprof/store/trace/packet_files.h"

#define MAX_NESTING 8
#define METADATA_FILE RUN_TRACE_DIRECTORY "/metadata"

typedef void file_visitor(const struct run_copy *run, const char *path, enum copy_extent extent);

static bool has_live_process; /* with a counter file, in the latest update */

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static void for_each_file(const struct run_copy *run, const char *directory, file_visitor *visit,
			  enum copy_extent extent)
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
			visit(run, path, extent);
		free(entries[i]);
	}
	free(entries);
}

/* A child made by a raw clone goes on writing to its parent's files. */
static bool is_finished(const char *path, uint32_t pid)
{
	return process_has_ended(pid) && !survivors_write_to(copies_scratch, path);
}

static void update_counter_file(const struct run_copy *run, const char *path,
				enum copy_extent extent)
{
	struct stat status;

	if (fstatat(copies_scratch, path, &status, 0) || !S_ISREG(status.st_mode))
		return;

	uint32_t pid = (uint32_t)strtoul(basename(path), NULL, 10);
	bool has_ended = pid && is_finished(path, pid);
	bool leaves = has_ended && extent != COPY_ALL;

	has_live_process |= pid && !has_ended;
	if ((leaves || extent >= COPY_SNAPSHOT) && copy_content(path, copies_read(path)) &&
	    leaves) {
		run->status->has_moved_a_process = true;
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

static void update_packet_file(struct packet_file file, bool is_full, enum copy_extent extent)
{
	struct packet_path path = packet_file_path(file);
	struct packet_header header;

	if ((!is_full && extent == COPY_FULL_PACKETS) || !read_first_header(path.text, &header))
		return;

	bool leaves = is_full || (extent != COPY_ALL && is_finished(path.text, header.vpid));

	if ((leaves || extent >= COPY_SNAPSHOT) && copy_packets(path.text) && leaves)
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

static void update_packet_files(const struct run_copy *run, enum copy_extent extent)
{
	struct packet_files files;

	if (run->is_ring && extent == COPY_FULL_PACKETS)
		return;
	copy_directory(RUN_TRACE_DIRECTORY);
	copies_check(packet_files_list(copies_scratch, &files) || errno == ENOENT);
	ended_look_again();
	for (size_t i = 0; i < files.count; i++)
		update_packet_file(files.items[i], !run->is_ring && is_full(files, i), extent);
	free(files.items);
	if (run->is_ring)
		copies_remove_dropped_packets();
}

/* LTTng's directories. */
static void copy_tree(const struct run_copy *run, const char *path, enum copy_extent extent)
{
	static int depth;
	struct stat status;

	if (fstatat(copies_scratch, path, &status, AT_SYMLINK_NOFOLLOW)) {
		copies_check(errno == ENOENT);
	} else if (S_ISDIR(status.st_mode) && depth < MAX_NESTING) {
		copy_directory(path);
		depth++;
		for_each_file(run, path, copy_tree, extent);
		depth--;
	} else if (depth && S_ISREG(status.st_mode)) {
		copy_growing_file(path);
	}
}

const char *run_copy_loss(const struct run_copy *run, const char *cause)
{
	return format_text("cannot move the run to '%s': %s; the rest is in '%s'",
			   run->run_directory, cause, run->scratch);
}

/* So that a later replay knows too. This happens three times at most, so it may allocate. */
static void copy_description_with_loss(const struct run_copy *run, const char *loss)
{
	struct description description;

	if (description_read(&description, run->scratch))
		return;
	ARRAY_APPEND(description.losses, loss);

	char *text = strdup(description_text(&description));

	copy_content(RUN_DESCRIPTION_FILE, (struct file_content){ text, text ? strlen(text) : 0 });
}

void run_copy_note_live_processes(const struct run_copy *run)
{
	static bool is_noted;

	if (is_noted || !has_live_process || copies_error)
		return;
	is_noted = true;
	copy_description_with_loss(
		run, format_text("this copy was made while a process still recorded in '%s' on %s",
				 run->scratch, host_name()));
}

int run_copy_open(const struct run_copy *run)
{
	return copies_open(run->scratch, run->run_directory, &run->status->progress);
}

/* The tally comes first, since an aborted job leaves little time. The control file counts the
 * others, and the description says that the run has ended, so both are read before what they
 * promise. */
static void copy_everything(const struct run_copy *run, enum copy_extent extent)
{
	struct file_content description = copies_read(RUN_DESCRIPTION_FILE);
	struct file_content control = copies_read(RUN_CONTROL_FILE);
	struct file_content sensors = copies_read(RUN_SENSORS_FILE);

	for_each_file(run, RUN_COUNTERS_DIRECTORY, update_counter_file, extent);
	run->status->has_copied_final_counters = extent == COPY_ALL && !copies_error;
	copy_content(RUN_SCHEMA_FILE, copies_read(RUN_SCHEMA_FILE));
	update_packet_files(run, extent);
	copy_content(METADATA_FILE, copies_read(METADATA_FILE));
	copy_growing_file(RUN_SAMPLES_FILE);
	copy_growing_file(RUN_READINGS_FILE);
	copy_content(RUN_SENSORS_FILE, sensors);
	if (extent == COPY_ALL)
		for_each_file(run, RUN_TRACE_DIRECTORY, copy_tree, extent);
	copy_content(RUN_CONTROL_FILE, control);

	if (extent == COPY_ALL ? !copies_error : !copy_exists(RUN_DESCRIPTION_FILE)) {
		copy_content(RUN_DESCRIPTION_FILE, description);
		return;
	}
	free(description.bytes);
	if (extent == COPY_ALL)
		copy_description_with_loss(run, run_copy_loss(run, strerror(copies_error)));
}

int run_copy_update(const struct run_copy *run, enum copy_extent extent)
{
	copies_error = 0;
	has_live_process = false;
	copy_directory(RUN_COUNTERS_DIRECTORY);
	if (extent >= COPY_SNAPSHOT) {
		copy_everything(run, extent);
		return copies_error;
	}
	if (extent == COPY_ENDED_PROCESSES)
		for_each_file(run, RUN_COUNTERS_DIRECTORY, update_counter_file, extent);
	update_packet_files(run, extent);
	return copies_error;
}
