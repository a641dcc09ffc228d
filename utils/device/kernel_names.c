#include "utils/device/kernel_names.h"

#include "utils/base/handle_map.h"
#include "utils/base/lock.h"

#define RECENT_BITS 4

static struct handle_map names;
static uint64_t changes;

void kernel_names_forget(const void *handle)
{
	tracer_lock();
	if (handle)
		handle_map_remove(&names, (uintptr_t)handle);
	else
		handle_map_clear(&names);
	__atomic_store_n(&changes, changes + 1, __ATOMIC_RELAXED);
	tracer_unlock();
}

struct name *kernel_name_if_known(const void *handle)
{
	tracer_lock();

	struct name *name = handle_map_get(&names, (uintptr_t)handle);

	tracer_unlock();
	return name;
}

static NOT_INLINE struct name *look_up(struct runtime *runtime, void *handle, kernel_namer *ask)
{
	struct name *name = kernel_name_if_known(handle);

	if (handle && !name && (name = ask(runtime, handle))) {
		tracer_lock();
		handle_map_put(&names, (uintptr_t)handle, name);
		tracer_unlock();
	}
	return name;
}

/* A thread that launches a few kernels again and again takes no lock for them. */
struct name *kernel_name(struct runtime *runtime, void *handle, kernel_namer *ask)
{
	static THREAD_LOCAL struct recent {
		void *handle;
		uint64_t changes;
		struct name *name;
	} recents[1 << RECENT_BITS];
	struct recent *recent =
		&recents[(uintptr_t)handle * 0x9e3779b97f4a7c15 >> (64 - RECENT_BITS)];
	uint64_t now = __atomic_load_n(&changes, __ATOMIC_RELAXED);

	if (recent->handle != handle || recent->changes != now)
		*recent = (struct recent){ handle, now, look_up(runtime, handle, ask) };
	return recent->name;
}
