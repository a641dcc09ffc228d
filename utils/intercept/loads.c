/* Notices newly loaded objects after relocation, and as a rule before their constructors. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <sys/mman.h>

#include "utils/base/lock.h"
#include "utils/intercept/rebinding.h"
#include "utils/record/guard.h"

#define MAX_OBJECTS 8192

typedef void *dlopen_function(const char *file, int flags);

/* Called by dl_entries.S. */
HIDDEN dlopen_function *dlopen_route(const char *file, int flags);
/* Nearly every object calls this, if it exists, just before its constructors. */
EXPORTED void object_starts(void) __asm__("__gmon_start__");

/* The dynamic sections of the objects that have been rebound, in load order. */
static const void *known[MAX_OBJECTS];
static size_t known_count;
static uint64_t known_changes;
/* A sanitizer of our own must be set up first. */
static bool has_started = !UNDER_SANITIZER;
/* This thread's last dlopen, until its objects have been seen. */
static THREAD_LOCAL enum { NO_OPEN, PLAIN_OPEN, DEEP_OPEN } unseen_open;

/* New objects are at the end, so those that are known and still there come first. */
static size_t update_known(const struct object *objects, size_t count, uint64_t changes)
{
	size_t first_new = 0;

	tracer_lock();
	for (size_t i = 0; i < known_count && first_new < count; i++)
		first_new += known[i] == objects[first_new].dynamic;
	if (changes > known_changes) {
		for (known_count = 0; known_count < count; known_count++)
			known[known_count] = objects[known_count].dynamic;
		__atomic_store_n(&known_changes, changes, __ATOMIC_RELAXED);
	}
	tracer_unlock();
	return first_new;
}

static bool is_inside_a_runtime(void)
{
	for (unsigned i = 0; i < BACKEND_COUNT; i++)
		if (guards[i])
			return true;
	return false;
}

/* Not with malloc, which may belong to a library that has not started. */
static void look_for_new_objects(bool holds_linker_lock)
{
	const size_t bytes = MAX_OBJECTS * (sizeof(struct object) + sizeof(size_t));
	bool is_deep = unseen_open == DEEP_OPEN && !is_inside_a_runtime();
	uint64_t changes = objects_changes();
	int saved_errno = errno;

	unseen_open = NO_OPEN;
	if (changes == __atomic_load_n(&known_changes, __ATOMIC_RELAXED))
		return;

	struct object *objects = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
				      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (objects != MAP_FAILED) {
		size_t count = objects_list(objects, MAX_OBJECTS);

		/* A look-up waits for any load that another thread has begun, and so is in the
		 * list. */
		if (!holds_linker_lock)
			next_definition("dlopen");
		if (holds_linker_lock || changes == objects_changes())
			rebind(&(struct load){ objects, count,
					       update_known(objects, count, changes), is_deep,
					       (size_t *)&objects[MAX_OBJECTS] });
		munmap(objects, bytes);
		/* Our failed look-ups are not the application's. */
		dlerror();
	}
	errno = saved_errno;
}

UNSANITIZED void object_starts(void)
{
	if (has_started)
		look_for_new_objects(true);
}

void loads_start(void)
{
	has_started = true;
	object_starts();
}

static bool is_known(const struct link_map *library)
{
	tracer_lock();

	size_t left = known_count;

	while (left && known[left - 1] != library->l_ld)
		left--;
	tracer_unlock();
	return left;
}

/* A library that was loaded before costs no walk, as that needs a lock of the dynamic linker's. */
UNSANITIZED void loads_catch_up(void *handle)
{
	if (unseen_open && has_started && handle != RTLD_DEFAULT && handle != RTLD_NEXT &&
	    !is_known(handle))
		look_for_new_objects(false);
}

void loads_note_unloading(void)
{
	look_for_new_objects(false);
}

UNSANITIZED dlopen_function *dlopen_route(const char *file, int flags)
{
	static void *cache;
	dlopen_function *next = (dlopen_function *)next_definition_once(&cache, "dlopen");

	if (file && !(flags & RTLD_NOLOAD))
		unseen_open = flags & RTLD_DEEPBIND ? DEEP_OPEN : PLAIN_OPEN;
	return next;
}
