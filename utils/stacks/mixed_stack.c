#include "utils/stacks/mixed_stack.h"

#include <stdlib.h>

#include "utils/base/lock.h"
#include "utils/format/stacks.h"
#include "utils/stacks/code_files.h"
#include "utils/stacks/gate.h"
#include "utils/stacks/python/frames.h"

/* The interpreter may have several for each of Python's. */
#define MAX_NATIVE_FRAMES (8 * STACK_MAX_DEPTH)

struct mixing {
	void *addresses[MAX_NATIVE_FRAMES];
	uintptr_t stack_pointers[MAX_NATIVE_FRAMES];
	struct python_frame python[STACK_MAX_DEPTH];
	unsigned native_count, python_count;
	/* The result. */
	struct stored_frame *frames;
	unsigned count;
	uint64_t id;
	bool lacks_room; /* in the counter file */
};

static void add_native(struct mixing *mixing, void *address)
{
	if (mixing->count < STACK_MAX_DEPTH)
		mixing->lacks_room |= !code_files_locate(
			&address, 1, &mixing->frames[mixing->count++], &mixing->id);
}

static void add_python(struct mixing *mixing, const struct python_frame *python)
{
	if (mixing->count == STACK_MAX_DEPTH)
		return;

	struct stored_frame *frame = &mixing->frames[mixing->count++];

	tracer_lock();
	*frame = (struct stored_frame){ .line = python->line,
					.source = name_offset(python->file),
					.function = name_offset(python->function) };
	tracer_unlock();
	mixing->lacks_room |= !frame->source || !frame->function;
	mixing->id = stack_id_add(mixing->id, stack_id_of_path(name_text(python->file)));
	mixing->id = stack_id_add(mixing->id, stack_id_of_path(name_text(python->function)));
	mixing->id = stack_id_add(mixing->id, python->line);
}

/* Python's frames go by their place on the stack, and not by the name of the evaluation loop: a
 * compiler splits that function, and a stripped program has no name for the other parts. */
static void mix(struct mixing *mixing, const struct interpreter *interpreter)
{
	unsigned next = 0;

	for (unsigned i = 0; i < mixing->native_count; i++) {
		bool is_interpreter = object_contains(&interpreter->object, mixing->addresses[i]);
		uintptr_t end = i + 1 < mixing->native_count ? mixing->stack_pointers[i + 1] : 0;
		unsigned first = next;

		while (is_interpreter && next < mixing->python_count &&
		       mixing->python[next].place_on_stack < end)
			add_python(mixing, &mixing->python[next++]);
		/* The outermost frame shows that the stack is whole. */
		if (!is_interpreter || (!end && next == mixing->python_count) ||
		    (interpreter->has_other_code && next == first))
			add_native(mixing, mixing->addresses[i]);
	}
	/* Unwinding ended early. */
	while (next < mixing->python_count)
		add_python(mixing, &mixing->python[next++]);
}

unsigned mixed_stack_take(const struct unwinder *unwinder, const struct interpreter *interpreter,
			  struct stored_frame *frames, uint64_t *id)
{
	struct mixing *mixing = calloc(1, sizeof(*mixing));
	unsigned count = 0;

	if (mixing && gate_enter()) {
		mixing->native_count = (unsigned)unwinder->unwind_with_pointers(
			mixing->addresses, mixing->stack_pointers, MAX_NATIVE_FRAMES);
		gate_leave();
		mixing->python_count = python_frames(interpreter, mixing->python);
		mixing->frames = frames;
		if (mixing->python_count)
			mix(mixing, interpreter);
		*id = mixing->id;
		count = mixing->lacks_room ? 0 : mixing->count;
	}
	free(mixing);
	return count;
}
