/*
 * Goes through the calling thread's Python frames, from the innermost, without the GIL. A thread
 * that is in a call cannot change its frames, and they keep their code alive. Only the
 * interpreter's finalisation frees them under it; walk_start() says how that is made safe.
 */
#pragma once

#include <string.h>

#include "utils/stacks/python/copies.h"
#include "utils/stacks/python/interpreters.h"

struct walk {
	const struct interpreter *interpreter;
	struct copies *copies; /* NULL if memory can be read directly */
	bool is_main_thread;
	bool has_failed;
	unsigned steps;
	uintptr_t state;  /* the thread's */
	uintptr_t frame;  /* the next */
	uintptr_t cframe; /* the innermost, up to 3.12 */
};

/* Some bytes in the interpreter's memory. */
struct span {
	uintptr_t address;
	size_t size;
};

struct text {
	struct span characters;
	unsigned character_size;
};

enum walked_kind {
	WALKED_FUNCTION,
	WALKED_ENTRY,  /* from 3.12 on, a frame on the C stack starts each call of the evaluation
			  loop */
	WALKED_HIDDEN, /* it has not started yet, or is a helper of the interpreter's */
};

struct walked_frame {
	enum walked_kind kind;
	uintptr_t address;
	/* For a function. */
	struct text name, file;
	struct span line_table;
	int first_line;
	int instruction;
};

/* False if the thread has no Python frames. */
bool walk_start(struct walk *walk, const struct interpreter *interpreter);
/* False after the last. */
bool walk_next(struct walk *walk, struct walked_frame *frame);
/* Whether all that was read can be believed. */
bool walk_was_sound(const struct walk *walk);

/* At most COPIES_LARGEST_PIECE bytes, which last until the next call. NULL fails the walk. */
static inline const uint8_t *walk_read(struct walk *walk, uintptr_t address, size_t size)
{
	const uint8_t *bytes =
		walk->copies ? copies_read(walk->copies, address, size) : (const uint8_t *)address;

	walk->has_failed |= !bytes;
	return bytes;
}

static inline uintptr_t word_at(const uint8_t *bytes, size_t offset)
{
	uintptr_t word;

	memcpy(&word, bytes + offset, sizeof(word));
	return word;
}

/* 0 if it cannot be read. */
static inline uintptr_t walk_read_word(struct walk *walk, uintptr_t address)
{
	const uint8_t *bytes = walk_read(walk, address, sizeof(uintptr_t));

	return bytes ? word_at(bytes, 0) : 0;
}
