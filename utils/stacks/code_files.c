#include "utils/stacks/code_files.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "utils/base/forks.h"
#include "utils/base/lock.h"
#include "utils/base/objects.h"
#include "utils/format/stacks.h"
#include "utils/record/counter_file.h"
#include "utils/record/names.h"
#include "utils/stacks/python/interpreters.h"

/* Never freed, so the list can be read without the lock. */
struct code_file {
	struct code_file *next;
	struct object object;
	uint64_t name_id; /* of the dynamic linker's name for it */
	uint64_t path_id;
	struct name *path;
	struct file_record record;
	uint32_t offset; /* of the record, once it is stored */
	bool is_gone;
};

static struct code_file *files;

/* The dynamic linker's name may be relative to a directory that the program has left. */
static struct name *path_mapped_at(uintptr_t address)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	struct name *path = NULL;
	char *line = NULL;
	size_t size = 0;

	while (maps && !path && getline(&line, &size, maps) > 0) {
		char *rest;
		uintptr_t start = strtoul(line, &rest, 16);
		char *name = strpbrk(line, "/[");

		if (name && address >= start && address < strtoul(rest + 1, NULL, 16))
			path = name_intern_api(strsep(&name, "\n"));
	}
	free(line);
	if (maps)
		fclose(maps);
	return path;
}

static bool is_of(const struct code_file *file, const struct object *object)
{
	return file->object.start == object->start && file->object.end == object->end &&
	       file->name_id == stack_id_of_path(object->path);
}

static struct code_file *add(const struct object *object)
{
	struct code_file *file = calloc(1, sizeof(*file));
	struct stat status;
	int cancel_state;

	if (!file)
		return NULL;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	file->path = path_mapped_at(object->start);
	pthread_setcancelstate(cancel_state, NULL);
	if (!file->path)
		file->path = name_intern_api(object->path);
	interpreters_examine(object);
	file->object = *object;
	file->name_id = stack_id_of_path(object->path);
	file->path_id = stack_id_of_path(name_text(file->path));
	if (!stat(name_text(file->path), &status))
		file->record.changed_ns = (uint64_t)status.st_mtim.tv_sec * 1000000000 +
					  (uint64_t)status.st_mtim.tv_nsec;
	tracer_lock();
	file->next = files;
	__atomic_store_n(&files, file, __ATOMIC_RELEASE);
	tracer_unlock();
	return file;
}

static struct code_file *file_at(const void *address)
{
	struct code_file *file = __atomic_load_n(&files, __ATOMIC_ACQUIRE);
	struct object object;

	while (file && (__atomic_load_n(&file->is_gone, __ATOMIC_RELAXED) ||
			!object_contains(&file->object, address)))
		file = file->next;
	return file || !object_at(address, &object) ? file : add(&object);
}

static uint32_t offset_of(struct code_file *file)
{
	tracer_lock();
	if (!file->offset && (file->record.path = name_offset(file->path))) {
		const void *stored = counter_file_append(RECORD_FILE, &file->record,
							 sizeof(file->record), NULL, 0);

		file->offset = stored ? counter_file_offset(stored) : 0;
	}

	uint32_t offset = file->offset;

	tracer_unlock();
	return offset;
}

bool code_files_locate(void *const *addresses, unsigned count, struct stored_frame *frames,
		       uint64_t *id)
{
	for (unsigned i = 0; i < count; i++) {
		struct code_file *file = file_at(addresses[i]);

		frames[i] = (struct stored_frame){ .address = (uintptr_t)addresses[i] -
							      (file ? file->object.base : 0),
						   .file = file ? offset_of(file) : 0 };
		if (file && !frames[i].file)
			return false;
		*id = stack_id_add(
			stack_id_add(*id, file ? file->path_id + file->record.changed_ns : 0),
			frames[i].address);
	}
	return true;
}

bool code_files_prune(void)
{
	bool pruned = false;
	struct object object;

	for (struct code_file *file = __atomic_load_n(&files, __ATOMIC_ACQUIRE); file;
	     file = file->next)
		if (!__atomic_load_n(&file->is_gone, __ATOMIC_RELAXED) &&
		    !(object_at((const void *)file->object.start, &object) &&
		      is_of(file, &object))) {
			__atomic_store_n(&file->is_gone, true, __ATOMIC_RELAXED);
			interpreters_forget(&file->object);
			pruned = true;
		}
	return pruned;
}

static void reset_in_child(void)
{
	for (struct code_file *file = files; file; file = file->next)
		file->offset = 0;
}
RESET_AFTER_FORK(reset_in_child);
