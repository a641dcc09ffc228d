#include "utils/stacks/python/frames.h"

#include <stdlib.h>
#include <sys/param.h>

#include "utils/format/stacks.h"
#include "utils/stacks/python/decoding.h"
#include "utils/stacks/python/walk.h"

/* The fingerprint */

static uint64_t mix(uint64_t left, uint64_t right)
{
	unsigned __int128 product =
		(unsigned __int128)(left ^ 0x9e3779b97f4a7c15) * (right ^ 0xc2b2ae3d27d4eb4f);

	return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Line tables have kilobytes, so it takes 32 bytes at a time, in two chains that overlap. */
static ALWAYS_INLINE uint64_t hash_bytes(uint64_t hash, const uint8_t *bytes, size_t size)
{
	uint64_t other = size;
	size_t at = 0;

	if (size < 8) {
		while (at < size)
			other = other << 8 | bytes[at++];
		return mix(other, hash);
	}
	for (; at + 32 <= size; at += 32) {
		hash = mix(word_at(bytes, at), word_at(bytes, at + 8) ^ hash);
		other = mix(word_at(bytes, at + 16), word_at(bytes, at + 24) ^ other);
	}
	for (; at < size; at += 16)
		hash = mix(word_at(bytes, MIN(at, size - 8)),
			   word_at(bytes, MIN(at + 8, size - 8)) ^ hash);
	return mix(other, hash);
}

static ALWAYS_INLINE uint64_t hash_span(struct walk *walk, struct span span, uint64_t hash)
{
	for (size_t at = 0; at < span.size && !walk->has_failed; at += COPIES_LARGEST_PIECE) {
		size_t size = MIN(span.size - at, COPIES_LARGEST_PIECE);
		const uint8_t *bytes = walk_read(walk, span.address + at, size);

		hash = bytes ? hash_bytes(hash, bytes, size) : 0;
	}
	return hash;
}

uint64_t python_fingerprint(const struct interpreter *interpreter)
{
	struct walk walk;
	struct walked_frame frame;
	uint64_t hash = 0;
	uintptr_t last_file = 0;
	uint64_t file_hash = 0;
	unsigned count = 0;

	if (!walk_start(&walk, interpreter))
		return 0;
	while (count < STACK_MAX_DEPTH && walk_next(&walk, &frame)) {
		if (frame.kind != WALKED_FUNCTION)
			continue;
		if (frame.file.characters.address != last_file)
			file_hash =
				hash_span(&walk, frame.file.characters, frame.file.character_size);
		last_file = frame.file.characters.address;

		uint64_t name = hash_span(&walk, frame.name.characters, frame.name.character_size);
		uint64_t line =
			hash_span(&walk, frame.line_table,
				  mix((uint32_t)frame.first_line, (uint32_t)frame.instruction));

		hash = mix(mix(file_hash, name), mix(line, hash));
		count++;
	}
	return count && walk_was_sound(&walk) ? hash | 1 : 0;
}

/* In full */

static struct name *name_of(struct walk *walk, struct text text)
{
	size_t count = text.characters.size / text.character_size;
	char *utf8 = malloc(4 * count + 1);
	const uint8_t *characters =
		count ? walk_read(walk, text.characters.address, text.characters.size) : NULL;
	struct name *name = NULL;

	if (utf8 && !walk->has_failed) {
		python_text_to_utf8(utf8, characters, count, text.character_size);
		name = name_intern_source(count ? utf8 : "?");
	}
	walk->has_failed |= !name;
	free(utf8);
	return name;
}

static unsigned line_of(struct walk *walk, const struct walked_frame *frame)
{
	struct span span = frame->line_table;
	uint8_t *table = malloc(span.size + 1);
	unsigned line = 0;

	walk->has_failed |= !table;
	for (size_t at = 0; table && at < span.size && !walk->has_failed;
	     at += COPIES_LARGEST_PIECE) {
		size_t size = MIN(span.size - at, COPIES_LARGEST_PIECE);
		const uint8_t *piece = walk_read(walk, span.address + at, size);

		if (piece)
			memcpy(table + at, piece, size);
	}
	if (!walk->has_failed)
		line = python_line_of(walk->interpreter->layout->minor, table, span.size,
				      frame->first_line, frame->instruction);
	free(table);
	return line;
}

/* The chain ends with one that is a member of the thread's state, and in 3.10 is not initialised.
 */
static bool is_of_a_call(const struct walk *walk, uintptr_t cframe)
{
	return cframe && cframe - walk->state >= LARGEST_THREAD_STATE;
}

/* Up to 3.11: the `cframe` of the call of the loop that runs the next frame. In 3.10 each frame has
 * a call of its own, except a generator's that passes on an exception. */
static uintptr_t next_cframe(struct walk *walk, uintptr_t cframe)
{
	const struct python_layout *layout = walk->interpreter->layout;
	uintptr_t outer = is_of_a_call(walk, cframe)
				  ? walk_read_word(walk, cframe + layout->cframe.previous)
				  : 0;

	if (!is_of_a_call(walk, outer))
		return cframe;
	if (layout->minor == 10)
		return outer;
	return walk_read_word(walk, outer + layout->cframe.current_frame) == walk->frame ? outer
											 : cframe;
}

unsigned python_frames(const struct interpreter *interpreter, struct python_frame *frames)
{
	struct walk walk;
	struct walked_frame frame;
	unsigned count = 0;
	unsigned placed = 0;

	if (!walk_start(&walk, interpreter))
		return 0;

	uintptr_t cframe = walk.cframe;

	while (count < STACK_MAX_DEPTH && walk_next(&walk, &frame)) {
		if (frame.kind == WALKED_FUNCTION)
			frames[count++] = (struct python_frame){ name_of(&walk, frame.name),
								 name_of(&walk, frame.file),
								 line_of(&walk, &frame), cframe };
		for (; frame.kind == WALKED_ENTRY && placed < count; placed++)
			frames[placed].place_on_stack = frame.address;
		if (interpreter->layout->minor <= 11)
			cframe = next_cframe(&walk, cframe);
	}
	return walk_was_sound(&walk) ? count : 0;
}
