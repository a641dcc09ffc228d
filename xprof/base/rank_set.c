#include "xprof/base/rank_set.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "xprof/base/memory.h"

#define RANGES_SHOWN 12

void rank_set_add(struct rank_set *set, uint32_t rank)
{
	if (rank / 64 >= set->word_count) {
		uint32_t count = rank / 64 * 2 + 1;
		uint64_t *words = allocate(count * sizeof(*words));

		if (set->words)
			memcpy(words, set->words, set->word_count * sizeof(*words));
		set->words = words;
		set->word_count = count;
	}
	set->count += !rank_set_has(set, rank);
	set->words[rank / 64] |= 1ull << rank % 64;
}

bool rank_set_has(const struct rank_set *set, uint32_t rank)
{
	return rank / 64 < set->word_count && set->words[rank / 64] >> rank % 64 & 1;
}

uint32_t rank_set_next(const struct rank_set *set, uint32_t from)
{
	for (; from / 64 < set->word_count; from = (from / 64 + 1) * 64) {
		uint64_t rest = set->words[from / 64] >> from % 64;

		if (rest)
			return from + (uint32_t)__builtin_ctzll(rest);
	}
	return MAX_RANKS;
}

const char *rank_read(const char *text, uint32_t *rank)
{
	char *end;
	unsigned long number = strtoul(text, &end, 10);

	*rank = (uint32_t)number;
	return isdigit((unsigned char)text[0]) && number < MAX_RANKS ? end : NULL;
}

static const char *after_spaces(const char *text)
{
	return text ? text + strspn(text, " ") : NULL;
}

bool rank_set_parse(struct rank_set *set, const char *list, uint32_t limit)
{
	do {
		uint32_t first;

		list = after_spaces(rank_read(after_spaces(list), &first));

		uint32_t last = first;

		if (list && *list == '-')
			list = after_spaces(rank_read(after_spaces(list + 1), &last));
		if (!list || last < first)
			return false;
		for (; first <= last && first < limit; first++)
			rank_set_add(set, first);
		list = after_spaces(list + (*list == ','));
	} while (*list);
	return true;
}

const char *rank_set_text(const struct rank_set *set)
{
	const char *text = set->count == 1 ? "rank " : "ranks ";
	uint32_t first = rank_set_next(set, 0);
	uint32_t shown = 0;

	for (int ranges = 0; first < MAX_RANKS && ranges < RANGES_SHOWN; ranges++) {
		uint32_t last = first;

		while (rank_set_has(set, last + 1))
			last++;
		text = format_text("%s%s%u%s", text, ranges ? "," : "", first,
				   last > first ? format_text("-%u", last) : "");
		shown += last - first + 1;
		first = rank_set_next(set, last + 1);
	}
	return shown < set->count ? format_text("%s and %u more", text, set->count - shown) : text;
}
