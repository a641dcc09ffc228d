#include "utils/stacks/python/walk.h"

#include <pthread.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "utils/base/forks.h"
#include "utils/format/stacks.h"

/* A function may have two frames of the interpreter's beside its own. */
#define MAX_STEPS (3 * STACK_MAX_DEPTH)
#define MAX_CHARACTERS (COPIES_LARGEST_PIECE / 4)
#define MAX_LINE_TABLE (64u << 20)

static THREAD_LOCAL enum { THREAD_UNKNOWN, THREAD_MAIN, THREAD_OTHER } this_thread;

static bool is_main_thread(void)
{
	if (unlikely(!this_thread))
		this_thread = syscall(SYS_gettid) == getpid() ? THREAD_MAIN : THREAD_OTHER;
	return this_thread == THREAD_MAIN;
}

static void reset_in_child(void)
{
	this_thread = THREAD_UNKNOWN;
}
RESET_AFTER_FORK(reset_in_child);

/*
 * The main thread finalises the interpreter, holding the GIL, and frees the frames of threads that
 * are still running: daemons, and after Ctrl-C any. It may begin to at any moment, so a thread
 * reads directly only if it has the GIL or is the main one. Any other has the kernel copy for it.
 */
bool walk_start(struct walk *walk, const struct interpreter *interpreter)
{
	const struct python_layout *layout = interpreter->layout;
	void *state = interpreter->state_of_this_thread();

	*walk = (struct walk){ .interpreter = interpreter, .state = (uintptr_t)state };
	if (!state)
		return false;
	walk->is_main_thread = is_main_thread();

	bool is_safe = (walk->is_main_thread && !interpreter->is_finalizing()) ||
		       interpreter->state_with_gil() == state;

	if (!is_safe && !(walk->copies = copies_renew()))
		return false;

	const uint8_t *thread =
		walk_read(walk, walk->state, layout->thread.thread_id + sizeof(pthread_t));

	/* Another thread may have deleted the state, and a third have got its memory. */
	if (!thread || word_at(thread, layout->thread.thread_id) != (uintptr_t)pthread_self())
		return false;
	walk->cframe = layout->thread.cframe ? word_at(thread, layout->thread.cframe) : 0;
	if (layout->thread.frame)
		walk->frame = word_at(thread, layout->thread.frame);
	else if (walk->cframe)
		walk->frame = walk_read_word(walk, walk->cframe + layout->cframe.current_frame);
	return walk->frame;
}

bool walk_was_sound(const struct walk *walk)
{
	/* Finalisation is announced before anything is freed. */
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	return !walk->has_failed &&
	       (!walk->copies || walk->is_main_thread || !walk->interpreter->is_finalizing());
}

static int32_t int_at(const uint8_t *bytes, size_t offset)
{
	int32_t number;

	memcpy(&number, bytes + offset, sizeof(number));
	return number;
}

static ALWAYS_INLINE struct text read_text(struct walk *walk, uintptr_t object)
{
	const struct python_layout *layout = walk->interpreter->layout;
	const uint8_t *header = walk_read(walk, object, STR_STATE + 1);
	unsigned state = header ? header[STR_STATE] : 0;
	unsigned character_size = STR_CHARACTER_SIZE(state);

	if (character_size != 1 && character_size != 2 && character_size != 4)
		return (struct text){ { 0, 0 }, 1 };

	size_t size = MIN(word_at(header, OBJECT_LENGTH), MAX_CHARACTERS) * character_size;
	/* That of a subclass of str is not compact, and points to its characters. */
	uintptr_t address = !(state & STR_IS_COMPACT)
				    ? walk_read_word(walk, object + layout->compact_header)
				    : object + (state & STR_IS_ASCII ? layout->ascii_header
								     : layout->compact_header);

	return (struct text){ { address, size }, character_size };
}

static enum walked_kind read_code(struct walk *walk, uintptr_t address, uintptr_t instruction,
				  bool is_generator, struct walked_frame *frame)
{
	const struct python_layout *layout = walk->interpreter->layout;
	const uint8_t *code = walk_read(walk, address, layout->code.instructions);

	if (!code || word_at(code, OBJECT_TYPE) != (uintptr_t)walk->interpreter->code_type)
		return WALKED_HIDDEN;
	if (layout->minor == 10) {
		frame->instruction = (int)instruction;
	} else {
		frame->instruction =
			(int)((intptr_t)(instruction - address - layout->code.instructions) /
			      INSTRUCTION_SIZE);
		/* The helper that 3.13 puts under __init__ never gets that far either. */
		if (!is_generator && frame->instruction < int_at(code, layout->code.firsttraceable))
			return WALKED_HIDDEN;
	}

	uintptr_t name = word_at(code, layout->code.name);
	uintptr_t file = word_at(code, layout->code.filename);
	uintptr_t table = word_at(code, layout->code.linetable);

	frame->first_line = int_at(code, layout->code.firstlineno);
	frame->name = read_text(walk, name);
	frame->file = read_text(walk, file);

	size_t table_size = walk_read_word(walk, table + OBJECT_LENGTH);

	frame->line_table = (struct span){ table + BYTES_DATA, MIN(table_size, MAX_LINE_TABLE) };
	return WALKED_FUNCTION;
}

bool walk_next(struct walk *walk, struct walked_frame *frame)
{
	const struct python_layout *layout = walk->interpreter->layout;

	if (!walk->frame || walk->steps++ == MAX_STEPS)
		return false;

	const uint8_t *bytes = walk_read(walk, walk->frame, layout->frame.size);

	if (!bytes)
		return false;

	unsigned owner = layout->frame.owner ? bytes[layout->frame.owner] : 0;
	uintptr_t instruction = layout->minor == 10
					? (uintptr_t)int_at(bytes, layout->frame.instruction)
					: word_at(bytes, layout->frame.instruction);

	frame->address = walk->frame;
	walk->frame = word_at(bytes, layout->frame.previous);
	frame->kind = owner == OWNED_BY_C_STACK
			      ? WALKED_ENTRY
			      : read_code(walk, word_at(bytes, layout->frame.code), instruction,
					  owner == OWNED_BY_GENERATOR, frame);
	return !walk->has_failed;
}
