#include "utils/base/symbols.h"

#include <string.h>

uintptr_t dynamic_number(const struct object *object, long tag)
{
	for (const ElfW(Dyn) *entry = object->dynamic; entry && entry->d_tag; entry++)
		if (entry->d_tag == tag)
			return entry->d_un.d_val;
	return 0;
}

const void *dynamic_table(const struct object *object, long tag)
{
	const char *address = (const char *)dynamic_number(object, tag);

	/* The dynamic linker relocates only some entries, and not in every object. */
	return !address || object_contains(object, address) ? address : address + object->base;
}

const char *dynamic_needed(const struct object *object, unsigned number)
{
	for (const ElfW(Dyn) *entry = object->dynamic; entry && entry->d_tag; entry++)
		if (entry->d_tag == DT_NEEDED && !number--)
			return (const char *)dynamic_table(object, DT_STRTAB) + entry->d_un.d_val;
	return NULL;
}

const char *dynamic_name(const struct object *object)
{
	uintptr_t soname = dynamic_number(object, DT_SONAME);

	return soname ? (const char *)dynamic_table(object, DT_STRTAB) + soname
		      : basename(object->path);
}

static void *definition_at(const struct object *object, uint32_t index, const char *name)
{
	const ElfW(Sym) *symbol = (const ElfW(Sym) *)dynamic_table(object, DT_SYMTAB) + index;
	const char *strings = dynamic_table(object, DT_STRTAB);

	return symbol->st_shndx != SHN_UNDEF && !strcmp(strings + symbol->st_name, name)
		       ? (void *)(object->base + symbol->st_value)
		       : NULL;
}

/* The table has its sizes, a Bloom filter, buckets, and hashes whose low bit ends a bucket. */
static void *find_by_gnu_hash(const struct object *object, const uint32_t *table, const char *name)
{
	const uint32_t *buckets = (const uint32_t *)((const uintptr_t *)&table[4] + table[2]);
	const uint32_t *hashes = buckets + table[0] - table[1];
	uint32_t hash = 5381;
	void *found = NULL;

	for (const char *at = name; *at; at++)
		hash = hash * 33 + (unsigned char)*at;
	for (uint32_t i = buckets[hash % table[0]]; i && !found; i = hashes[i] & 1 ? 0 : i + 1)
		if ((hashes[i] | 1) == (hash | 1))
			found = definition_at(object, i, name);
	return found;
}

static void *find_by_old_hash(const struct object *object, const uint32_t *table, const char *name)
{
	const uint32_t *chains = &table[2 + table[0]];
	uint32_t hash = 0;
	void *found = NULL;

	for (const char *at = name; *at; at++) {
		hash = (hash << 4) + (unsigned char)*at;
		hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
	}
	for (uint32_t i = table[2 + hash % table[0]]; i && !found; i = chains[i])
		found = definition_at(object, i, name);
	return found;
}

void *symbol_in(const struct object *object, const char *name)
{
	const uint32_t *table = dynamic_table(object, DT_GNU_HASH);

	if (table)
		return table[0] ? find_by_gnu_hash(object, table, name) : NULL;
	table = dynamic_table(object, DT_HASH);
	return table && table[0] ? find_by_old_hash(object, table, name) : NULL;
}
