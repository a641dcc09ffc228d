#include "utils/base/objects.h"

#include <dlfcn.h>
#include <link.h>

#include "utils/base/forks.h"
#include "utils/base/lock.h"

/* The first versions of the dl functions, which every later glibc keeps. */
#if defined(__x86_64__)
#define DL_VERSION "GLIBC_2.2.5"
#else
#define DL_VERSION "GLIBC_2.17"
#endif

/* Longer than any walk of ours. The application's own may be waiting for this thread. */
#define MOST_NS_FOR_A_WALK 20000000

static int walk_lock;

/* A child that is forked during a walk inherits the dynamic linker's lock, taken, so forks wait. */
static int walk_objects(int (*visit)(struct dl_phdr_info *, size_t, void *), void *data)
{
	static struct fork_part part = { .lock = &walk_lock };

	fork_add_part(&part);

	bool is_locked =
		!tracer_lock_is_mine() && lock_wait_at_most(&walk_lock, MOST_NS_FOR_A_WALK);
	int result = dl_iterate_phdr(visit, data);

	if (is_locked)
		lock_release(&walk_lock);
	return result;
}

struct search {
	const void *address; /* or else by number */
	unsigned number;
	struct object *object;
};

static struct object describe(const struct dl_phdr_info *info, const void *address)
{
	struct object object = { .path = info->dlpi_name,
				 .start = UINTPTR_MAX,
				 .base = info->dlpi_addr };

	for (unsigned i = 0; i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
		uintptr_t start = info->dlpi_addr + segment->p_vaddr;
		uintptr_t end = start + segment->p_memsz;

		if (segment->p_type == PT_DYNAMIC)
			object.dynamic = (const void *)start;
		if (segment->p_type == PT_GNU_RELRO) {
			object.relro_start = start;
			object.relro_end = end;
		}
		if (segment->p_type != PT_LOAD)
			continue;
		object.start = start < object.start ? start : object.start;
		object.end = end > object.end ? end : object.end;
		if ((uintptr_t)address - start < segment->p_memsz)
			object.address_is_code = segment->p_flags & PF_X;
	}
	return object;
}

static int examine(struct dl_phdr_info *info, UNUSED size_t size, void *data)
{
	struct search *search = data;
	struct object object = describe(info, search->address);

	if (search->address ? !object_contains(&object, search->address) : search->number-- > 0)
		return 0;
	*search->object = object;
	return 1;
}

/* Here the search's number is the room that is left. */
static int add_to_list(struct dl_phdr_info *info, UNUSED size_t size, void *data)
{
	struct search *search = data;

	*search->object++ = describe(info, NULL);
	return !--search->number;
}

size_t objects_list(struct object *objects, size_t most)
{
	struct search search = { NULL, (unsigned)most, objects };

	walk_objects(add_to_list, &search);
	return most - search.number;
}

bool object_at(const void *address, struct object *object)
{
	return address && walk_objects(examine, &(struct search){ address, 0, object });
}

bool object_number(unsigned number, struct object *object)
{
	return walk_objects(examine, &(struct search){ NULL, number, object });
}

bool object_is_main_program(const void *address)
{
	static uintptr_t start;
	static uintptr_t end;
	struct object object;

	if (!__atomic_load_n(&end, __ATOMIC_ACQUIRE) && object_number(0, &object)) {
		__atomic_store_n(&start, object.start, __ATOMIC_RELAXED);
		__atomic_store_n(&end, object.end, __ATOMIC_RELEASE);
	}
	return (uintptr_t)address >= __atomic_load_n(&start, __ATOMIC_RELAXED) &&
	       (uintptr_t)address < __atomic_load_n(&end, __ATOMIC_RELAXED);
}

static int read_counts(struct dl_phdr_info *info, UNUSED size_t size, void *copy)
{
	*(struct dl_phdr_info *)copy =
		(struct dl_phdr_info){ .dlpi_adds = info->dlpi_adds, .dlpi_subs = info->dlpi_subs };
	return 1;
}

uint64_t objects_unloaded(void)
{
	struct dl_phdr_info info = { 0 };

	walk_objects(read_counts, &info);
	return info.dlpi_subs;
}

uint64_t objects_changes(void)
{
	struct dl_phdr_info info = { 0 };

	walk_objects(read_counts, &info);
	return info.dlpi_adds + info.dlpi_subs;
}

void *object_open(const struct object *object)
{
	return dlopen(object->path[0] ? object->path : NULL, RTLD_LAZY | RTLD_NOLOAD);
}

static UNSANITIZED void *libc_function(void **cache, const char *name)
{
	void *function = __atomic_load_n(cache, __ATOMIC_RELAXED);

	if (!function) {
		function = dlvsym(RTLD_NEXT, name, DL_VERSION);
		__atomic_store_n(cache, function, __ATOMIC_RELAXED);
	}
	return function;
}

UNSANITIZED void *libc_dlsym(void *handle, const char *name)
{
	static void *cache;
	/* Volatile prevents a tail call: RTLD_NEXT must see a caller in this library. */
	void *volatile found = ((__typeof__(&dlsym))libc_function(&cache, "dlsym"))(handle, name);

	return found;
}

void libc_dlclose(void *handle)
{
	static void *cache;

	((__typeof__(&dlclose))libc_function(&cache, "dlclose"))(handle);
}

UNSANITIZED void *next_definition(const char *name)
{
	return libc_dlsym(RTLD_NEXT, name);
}

UNSANITIZED void *next_definition_once(void **cache, const char *name)
{
	if (!__atomic_load_n(cache, __ATOMIC_RELAXED))
		__atomic_store_n(cache, next_definition(name), __ATOMIC_RELAXED);
	return __atomic_load_n(cache, __ATOMIC_RELAXED);
}
