/*
 * Kokkos is usually linked statically and exports nothing. So it is known by the texts in its
 * library, and by the arguments of Kokkos::initialize() on the stack. Where in doubt it gets no
 * tool.
 */
#include "backends/kokkos/asker.h"

#include <string.h>
#include <sys/param.h>

#include "backends/kokkos/variables.h"
#include "utils/base/checked_copy.h"

#define PIECE 4096
/* How far from the variable's name the other texts of the same source file may be. */
#define TEXTS_REACH (4u << 20)
/* The new arguments are in the frame that asks or the next, but the old ones may be in main()'s. */
#define NEW_ARGUMENTS_REACH 2048
#define OLD_ARGUMENTS_REACH (256u << 10)

enum { OF_KOKKOS, LOADS_TOOLS, IS_FROM_3_4, IS_FROM_3_7, TEXT_COUNT };

/* Each is printed or passed on whole, so no compiler splits it. */
static const char *const texts[TEXT_COUNT] = {
	[OF_KOKKOS] = "Raised by Kokkos::initialize",
	[LOADS_TOOLS] = "Unable to load KokkosP library",
	[IS_FROM_3_4] = "Tool has not provided a help message",
	[IS_FROM_3_7] = "' and '" NEW_VARIABLE "=",
};

/* In a copy, since a sanitized program's memmem() would object to the gaps between texts. */
static void find_texts(const char *name, const struct object *object, bool *has)
{
	enum { OVERLAP = 64 };
	uintptr_t middle = (uintptr_t)name / PIECE * PIECE;
	uintptr_t start = middle - MIN(middle - object->start / PIECE * PIECE, TEXTS_REACH);
	char piece[OVERLAP + PIECE] = { 0 };

	for (uintptr_t at = start; at < MIN(object->end, middle + TEXTS_REACH); at += PIECE) {
		memcpy(piece, piece + PIECE, OVERLAP);
		if (!checked_copy(piece + OVERLAP, (const void *)at, PIECE))
			continue;
		for (unsigned i = 0; i < TEXT_COUNT; i++)
			has[i] = has[i] || memmem(piece, sizeof(piece), texts[i], strlen(texts[i]));
	}
}

static bool is_text_at(uintptr_t address, const char *text)
{
	char copy[64];

	return checked_copy(copy, (const void *)address, strlen(text) + 1) &&
	       !memcmp(copy, text, strlen(text) + 1);
}

/* Kokkos reads the variables into strings that start as a certain text. The standard libraries
 * have a string's pointer on one side of its length or the other. */
static enum asker by_new_arguments(const uintptr_t *frames)
{
	static const char unset[] = "kokkos_tools_impl_unset_option";
	uintptr_t words[3];

	for (const uintptr_t *at = frames; at < frames + NEW_ARGUMENTS_REACH / sizeof(*at) &&
					   checked_copy(words, at, sizeof(words));
	     at++)
		if (words[1] == strlen(unset) &&
		    (is_text_at(words[0], unset) || is_text_at(words[2], unset)))
			return ASKER_NEW;
	return ASKER_UNKNOWN;
}

/* A part of Kokkos::InitArguments, with libstdc++'s string. The command line is in it already. */
struct old_arguments {
	int skip_device;
	uint8_t flags[4];
	const char *tool;
	size_t tool_length;
};

static enum asker by_old_arguments(const uintptr_t *frames)
{
	const int usual_skip_device = 9999;
	struct old_arguments found;

	for (const uintptr_t *at = frames; at < frames + OLD_ARGUMENTS_REACH / sizeof(*at) &&
					   checked_copy(&found, at, sizeof(found));
	     at++) {
		if (found.skip_device != usual_skip_device)
			continue;
		/* An empty string points just past its length. */
		if (!found.tool_length && found.tool == (const char *)at + sizeof(found))
			return ASKER_OLD;
		if (found.tool_length && is_text_at((uintptr_t)found.tool + found.tool_length, ""))
			return ASKER_OLD_HAS_TOOL;
	}
	return ASKER_UNKNOWN;
}

/* Its buffer has left the stack again when the frames are searched. */
static NOT_INLINE enum asker by_texts(const char *name, const struct object *object)
{
	bool has[TEXT_COUNT] = { false };

	find_texts(name, object, has);
	if (!has[OF_KOKKOS])
		return ASKER_OTHER;
	if (!has[LOADS_TOOLS] || !has[IS_FROM_3_4])
		return ASKER_UNFIT;
	return has[IS_FROM_3_7] ? ASKER_NEW : ASKER_OLD;
}

enum asker asker_identify(const char *name, const struct object *object)
{
	enum asker asker = by_texts(name, object);

	if (asker == ASKER_NEW)
		return by_new_arguments(__builtin_frame_address(0));
	return asker == ASKER_OLD ? by_old_arguments(__builtin_frame_address(0)) : asker;
}
