#include "backends/kokkos/statics.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "utils/base/checked_copy.h"

#define PIECE 4096
#define MOST_SAVED (1u << 22)
/* In more than this, the pages that were never used are passed over. */
#define LARGE_SEGMENT (16u << 20)

struct walk {
	uintptr_t object_base;
	/* For each word that looks like a pointer. The walk ends when it gives false. */
	bool (*visit)(void *data, const uintptr_t *address, uintptr_t value);
	void *data;
	bool is_whole;
};

static bool is_in_memory(uintptr_t address)
{
	unsigned char state;

	return mincore((void *)(address - address % getauxval(AT_PAGESZ)), 1, &state) || state & 1;
}

static bool walk_words(const struct walk *walk, uintptr_t start, uintptr_t end)
{
	uintptr_t words[PIECE / sizeof(uintptr_t)];

	for (uintptr_t at = roundup(start, sizeof(*words)), size; at < end; at += size) {
		size = checked_copy_piece((const void *)at, end - at);
		if ((end - start > LARGE_SEGMENT && !is_in_memory(at)) ||
		    !checked_copy(words, (const void *)at, size))
			continue;
		for (size_t i = 0; i < size / sizeof(*words); i++)
			if (words[i] >= 1ull << 16 && words[i] < 1ull << 48 &&
			    !walk->visit(walk->data, (const uintptr_t *)at + i, words[i]))
				return false;
	}
	return true;
}

static int walk_object(struct dl_phdr_info *info, UNUSED size_t size, void *data)
{
	struct walk *walk = data;

	if (info->dlpi_addr != walk->object_base)
		return 0;
	walk->is_whole = true;
	for (unsigned i = 0; walk->is_whole && i < info->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
		uintptr_t start = info->dlpi_addr + segment->p_vaddr;

		if (segment->p_type == PT_LOAD)
			walk->is_whole = walk_words(walk, start + segment->p_filesz,
						    start + segment->p_memsz);
	}
	return 1;
}

static bool save_word(void *data, const uintptr_t *address, uintptr_t value)
{
	struct saved_statics *saved = data;

	if (saved->count == saved->capacity) {
		size_t capacity = MAX(256, 2 * saved->capacity);
		void *larger = capacity <= MOST_SAVED
				       ? reallocarray(saved->words, capacity, sizeof(*saved->words))
				       : NULL;

		if (!larger)
			return false;
		saved->words = larger;
		saved->capacity = capacity;
	}
	saved->words[saved->count++] = (struct saved_word){ address, value };
	return true;
}

bool statics_save(struct saved_statics *saved, const struct object *object)
{
	struct walk walk = { object->base, save_word, saved, false };

	*saved = (struct saved_statics){ .object_base = object->base };
	dl_iterate_phdr(walk_object, &walk);
	return walk.is_whole;
}

void statics_free(struct saved_statics *saved)
{
	free(saved->words);
	*saved = (struct saved_statics){ 0 };
}

struct search {
	uintptr_t wanted[2];
	const uintptr_t *found;
};

static bool pass_other_words(void *data, const uintptr_t *address, uintptr_t value)
{
	struct search *search = data;
	uintptr_t next;

	if (value == search->wanted[0] && checked_copy(&next, address + 1, sizeof(next)) &&
	    next == search->wanted[1])
		search->found = address;
	return !search->found;
}

uintptr_t *statics_find(const struct saved_statics *saved, uintptr_t first, uintptr_t second)
{
	struct search search = { { first, second }, NULL };

	dl_iterate_phdr(walk_object,
			&(struct walk){ saved->object_base, pass_other_words, &search, false });
	return (uintptr_t *)search.found;
}

bool statics_restore(const struct saved_statics *saved, uintptr_t *place, size_t count)
{
	bool had_any = false;

	for (size_t i = 0; i < saved->count; i++) {
		const struct saved_word *word = &saved->words[i];

		if (word->address < place || word->address >= place + count)
			continue;
		if (!had_any)
			memset(place, 0, count * sizeof(*place));
		had_any = true;
		place[word->address - place] = word->value;
	}
	return had_any;
}
