#include "backends/omp/other_tool.h"

#include <string.h>

struct ompt_tool *other_tool;
void *other_callbacks[OMPT_CALLBACK_LIMIT];

static void *const *own_callbacks;
static ompt_lookup *runtime_lookup;

static bool is_known(int which)
{
	return which >= 0 && which < OMPT_CALLBACK_LIMIT;
}

static int set_callback(int which, void *callback)
{
	ompt_set_callback *set = runtime_lookup("ompt_set_callback");

	if (!is_known(which))
		return set(which, callback);
	__atomic_store_n(&other_callbacks[which], callback, __ATOMIC_RELAXED);
	return set(which, own_callbacks[which] ?: callback);
}

static int get_callback(int which, void **callback)
{
	ompt_get_callback *get = runtime_lookup("ompt_get_callback");
	void *found = NULL;

	if (!is_known(which) || !own_callbacks[which])
		return get(which, callback);
	if (!get(which, &found) || !other_callbacks[which])
		return 0;
	*callback = other_callbacks[which];
	return 1;
}

static void *look_up(const char *name)
{
	if (!strcmp(name, "ompt_set_callback"))
		return set_callback;
	if (!strcmp(name, "ompt_get_callback"))
		return get_callback;
	return runtime_lookup(name);
}

void other_tool_initialize(struct ompt_tool *tool, void *const *own, ompt_lookup *lookup,
			   int initial_device)
{
	if (!tool)
		return;
	own_callbacks = own;
	runtime_lookup = lookup;
	other_tool = tool;
	if (tool->initialize(look_up, initial_device, &tool->data))
		return;
	/* It has declined, so it must get nothing. */
	other_tool = NULL;
	for (int which = 0; which < OMPT_CALLBACK_LIMIT; which++)
		if (other_callbacks[which])
			set_callback(which, NULL);
}

void other_tool_finalize(void)
{
	if (other_tool && other_tool->finalize)
		other_tool->finalize(&other_tool->data);
}

/* OpenMP 5.0 has the runtime number regions and operations. */
static uint64_t new_id(void)
{
	static uint64_t latest;

	return __atomic_add_fetch(&latest, 1, __ATOMIC_RELAXED);
}

void other_tool_give_old_target(int kind, int endpoint, int device, void *task, uint64_t *target,
				const void *code)
{
	void (*theirs)(int, int, int, void *, uint64_t, const void *) =
		other_callbacks[OMPT_TARGET];

	if (!theirs || other_callbacks[OMPT_TARGET_EMI])
		return;
	if (target && endpoint & OMPT_BEGIN)
		*target = new_id();
	theirs(kind, endpoint, device, task, target ? *target : 0, code);
}

void other_tool_give_old_data_op(const uint64_t *target, int kind, void *source, int source_device,
				 void *destination, int destination_device, size_t bytes,
				 const void *code)
{
	void (*theirs)(uint64_t, uint64_t, int, void *, int, void *, int, size_t, const void *) =
		other_callbacks[OMPT_DATA_OP];

	if (theirs && !other_callbacks[OMPT_DATA_OP_EMI])
		theirs(target ? *target : 0, new_id(), kind, source, source_device, destination,
		       destination_device, bytes, code);
}

void other_tool_give_old_submit(const uint64_t *target, unsigned teams)
{
	void (*theirs)(uint64_t, uint64_t, unsigned) = other_callbacks[OMPT_SUBMIT];

	if (theirs && !other_callbacks[OMPT_SUBMIT_EMI])
		theirs(target ? *target : 0, new_id(), teams);
}
