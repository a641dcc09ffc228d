/* Makes this library Kokkos' tool, unless the program has one; and says why if it is not. */
#include <errno.h>
#include <string.h>

#include "backends/kokkos/asker.h"
#include "backends/kokkos/statics.h"
#include "backends/kokkos/variables.h"
#include "utils/annotate/annotation.h"
#include "utils/base/checked_copy.h"
#include "utils/base/lock.h"
#include "utils/intercept/getenv.h"
#include "utils/record/caveats.h"

/* Places in Kokkos_Profiling_EventSet, which has had its layout since 3.4. */
enum { SLOT_INIT, SLOT_REQUEST_SETTINGS = 27, SLOT_COUNT = 43 };
#define INTERFACE_OF_3_4 20210225

typedef void init_function(int place, uint64_t interface, uint32_t device_count, void *devices);

EXPORTED init_function kokkosp_init_library;
EXPORTED void kokkosp_finalize_library(void);
EXPORTED void kokkosp_request_tool_settings(uint32_t count, bool *wants_fences);

static struct caveat other_tool = {
	.code = "kokkos-other-tool",
	.sentence = "Kokkos' labels are not recorded, since the program has another Kokkos tool",
};
static struct caveat unfit = {
	.code = "kokkos-unfit",
	.sentence =
		"Kokkos' labels are not recorded, since it is older than 3.4 or was built without Kokkos_ENABLE_LIBDL",
};
static struct caveat unknown = {
	.code = "kokkos-unknown",
	.sentence =
		"Kokkos' labels are not recorded, since iprof could not make sure that the program has no tool of its own",
};
static struct caveat replaced = {
	.code = "kokkos-replaced",
	.sentence =
		"the program replaced or paused Kokkos' callbacks, so later labels are missing, and its own tool ran without Kokkos' fences",
};

static bool has_kokkos_asked;
/* From the offer until Kokkos takes it, which it does on the same thread. */
static __thread struct saved_statics before_loading;
/* Until Kokkos is finalized: where it has the callbacks, and what they were. Under the lock. */
static const uintptr_t *callbacks;
static uintptr_t our_callbacks[SLOT_COUNT];

static bool names_a_tool(const char *value)
{
	return value && value[0];
}

const char *thapi_backend_answer(const char *name)
{
	const char *new_value = getenv_real_value(NEW_VARIABLE);
	const char *old_value = getenv_real_value(OLD_VARIABLE);
	struct object kokkos;
	struct object tool;

	if (!object_at(name, &kokkos) || !object_at(&other_tool, &tool))
		return NULL;

	enum asker asker = asker_identify(name, &kokkos);
	bool is_new = asker == ASKER_NEW;

	if (asker == ASKER_OTHER || !annotations_start())
		return NULL;
	if (asker == ASKER_UNFIT || asker == ASKER_UNKNOWN) {
		/* The program's own question may come before or after Kokkos'. */
		if (!has_kokkos_asked)
			caveat_set(asker == ASKER_UNFIT ? &unfit : &unknown, true);
		return NULL;
	}
	has_kokkos_asked = true;
	caveat_set(&unknown, false);
	/* It holds until the tool is loaded. */
	caveat_set(&other_tool, true);
	if (asker == ASKER_OLD_HAS_TOOL || names_a_tool(old_value) ||
	    (is_new && names_a_tool(new_value)))
		return NULL;
	/* A new Kokkos warns if the old variable is set, and wants both to agree if it is. */
	if (is_new && !strcmp(name, OLD_VARIABLE) && !old_value)
		return NULL;
	statics_free(&before_loading);
	if (statics_save(&before_loading, &kokkos))
		return tool.path;
	statics_free(&before_loading);
	caveat_set(&other_tool, false);
	caveat_set(&unknown, true);
	return NULL;
}

static void watch_callbacks(const uintptr_t *slots)
{
	tracer_lock();
	callbacks = slots;
	memcpy(our_callbacks, slots, sizeof(our_callbacks));
	tracer_unlock();
}

/* Kokkos has just written ours over any callbacks that the program had set, and used none yet. */
void kokkosp_init_library(int place, uint64_t interface, uint32_t device_count, void *devices)
{
	int saved_errno = errno;
	uintptr_t *slots = statics_find(&before_loading, (uintptr_t)kokkosp_init_library,
					(uintptr_t)kokkosp_finalize_library);
	bool has_own_tool = slots && statics_restore(&before_loading, slots, SLOT_COUNT);

	statics_free(&before_loading);
	if (slots && !has_own_tool)
		watch_callbacks(slots);
	caveat_set(&other_tool, has_own_tool);
	errno = saved_errno;
	/* Without a library, 3.4 would neither start that tool nor fence for it. */
	if (has_own_tool && interface <= INTERFACE_OF_3_4)
		slots[SLOT_REQUEST_SETTINGS] = (uintptr_t)kokkosp_request_tool_settings;
	else if (has_own_tool && slots[SLOT_INIT])
		((init_function *)slots[SLOT_INIT])(place, interface, device_count, devices);
}

/* Otherwise Kokkos waits for all devices before and after each kernel and region. */
void kokkosp_request_tool_settings(UNUSED uint32_t count, bool *wants_fences)
{
	*wants_fences = false;
}

/* Also at exit, since the program may have replaced this callback too. */
__attribute__((destructor)) static void check_callbacks(void)
{
	uintptr_t now[SLOT_COUNT];

	tracer_lock();

	bool has_changed = callbacks && checked_copy(now, callbacks, sizeof(now)) &&
			   memcmp(now, our_callbacks, sizeof(now)) != 0;

	callbacks = NULL;
	tracer_unlock();
	if (has_changed)
		caveat_set(&replaced, true);
}

void kokkosp_finalize_library(void)
{
	check_callbacks();
}
