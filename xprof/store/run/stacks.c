#include "xprof/store/run/stacks.h"

#include <fnmatch.h>
#include <string.h>

#include "xprof/base/buffer.h"
#include "xprof/base/escape.h"

static const char *kept(const char *text)
{
	return escape_invalid(keep_text(text));
}

/* It lasts until the next call. */
static const char *key_of(const struct frame *frame)
{
	USE_ARENA(NULL);
	static struct buffer key;

	key.size = 0;
	buffer_add_text(&key, frame->function);
	buffer_add_text(&key, "\n");
	buffer_add_text(&key, frame->file);
	buffer_add_text(&key, "\n");
	buffer_add(&key, frame->library, strlen(frame->library) + 1);
	return key.bytes;
}

const struct frame *stacks_frame(struct stacks *stacks, struct frame like)
{
	stacks->frame_index.value_size = sizeof(like);

	struct frame *frame = index_get(&stacks->frame_index,
					INDEX_KEY(key_of(&like), like.line, like.is_inlined));

	if (!frame->function) {
		*frame = (struct frame){ kept(like.function), kept(like.library),  kept(like.file),
					 like.line,	      like.is_inlined,	   like.is_stripped,
					 like.is_unreadable,  stacks->frames.count };
		ARRAY_APPEND(stacks->frames, frame);
	}
	return frame;
}

static struct stack *place_of(struct stacks *stacks, uint64_t id)
{
	stacks->by_id.value_size = sizeof(struct stack);
	return index_get_by_word(&stacks->by_id, id);
}

void stacks_forget_samples(struct stacks *stacks)
{
	FOR_EACH (stack, stacks->all)
		((struct stack *)*stack)->samples = 0;
}

void stacks_count_sample(struct stacks *stacks, uint64_t id)
{
	if (stacks_have(stacks, id))
		((struct stack *)stacks_find(stacks, id))->samples++;
}

bool stacks_have(struct stacks *stacks, uint64_t id)
{
	return place_of(stacks, id)->id;
}

void stacks_add(struct stacks *stacks, struct stack stack)
{
	struct stack *place = place_of(stacks, stack.id);

	if (!place->id)
		ARRAY_APPEND(stacks->all, place);
	stack.samples += place->samples;
	*place = stack;
}

const struct stack *stacks_find(struct stacks *stacks, uint64_t id)
{
	static const struct stack unknown = { .is_cut = true };

	return stacks_have(stacks, id) ? place_of(stacks, id) : &unknown;
}

bool frame_is_python(const struct frame *frame)
{
	return !strcmp(frame->library, PYTHON_LIBRARY);
}

bool frame_is_of_interpreter(const struct frame *frame)
{
	return !fnmatch("@(python|?(lib)python[0-9]*)", basename(frame->library), FNM_EXTMATCH);
}

const char *frame_function_or_library(const struct frame *frame)
{
	return frame->is_stripped ? format_text("%s (%s)", basename(frame->library),
						frame->is_unreadable ? "unreadable" : "stripped")
				  : frame->function;
}

const char *frame_text(const struct frame *frame)
{
	return frame->file[0] ? format_text("%s (%s:%u)", frame->function, basename(frame->file),
					    frame->line)
			      : frame->function;
}

const char *stack_text(const struct stack *stack, const char *separator)
{
	struct buffer text = { 0 };

	buffer_add_text(&text, stack->is_cut ? CUT_STACK_MARK : "");
	FOR_EACH (frame, stack->frames) {
		buffer_add_text(&text, text.size ? separator : "");
		buffer_add_text(&text, frame_text(*frame));
	}
	buffer_add(&text, "", 1);
	return text.bytes;
}
