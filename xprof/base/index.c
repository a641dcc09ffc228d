#include "xprof/base/index.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "xprof/base/memory.h"

struct index_entry {
	struct index_key key;
	max_align_t value[];
};

static int compare(const void *left, const void *right)
{
	const struct index_key *a = left;
	const struct index_key *b = right;
	int order = memcmp(a->words, b->words, sizeof(a->words));

	return order ? order : strcmp(a->text ? a->text : "", b->text ? b->text : "");
}

void *index_get(struct index *index, const struct index_key *key)
{
	struct index_entry **node = tfind(key, &index->tree, compare);

	if (!node) {
		struct index_entry *entry = allocate(sizeof(*entry) + index->value_size);

		entry->key = *key;
		if (key->text)
			entry->key.text = keep_text(key->text);
		node = tsearch(entry, &index->tree, compare);
		if (!node)
			fail(EXIT_FAILURE, "out of memory");
	}
	index->latest = *node;
	return index->latest->value;
}

void *index_get_by_word(struct index *index, uint64_t word)
{
	if (index->latest && index->latest->key.words[0] == word)
		return index->latest->value;
	return index_get(index, &(struct index_key){ .words = { word } });
}

bool index_has_word(const struct index *index, uint64_t word)
{
	return tfind(&(struct index_key){ .words = { word } }, &index->tree, compare);
}
