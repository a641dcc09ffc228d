/* The places in a library's code that it publishes from. */
#pragma once

#include "headers/thapi_subscriber.h"

/* Items are only added, at the end, so a reader needs no lock. */
struct metadata {
	struct metadata *next;
	const char *key;
	const char *value;
};

struct point {
	struct thapi_point identity;
	uint64_t instances;
	struct metadata *metadata;
	struct point *same_id;
};

static inline struct point *point_of(const struct thapi_point *identity)
{
	return (struct point *)identity;
}

static inline struct metadata *metadata_at(struct metadata *const *link)
{
	return __atomic_load_n(link, __ATOMIC_ACQUIRE);
}

static inline const char *metadata_value(const struct metadata *item)
{
	return __atomic_load_n(&item->value, __ATOMIC_ACQUIRE);
}

const char *point_intern(const char *text);
struct thapi_point *point_make(const char *name, const char *file, uint32_t line, uint32_t column);
int point_set(struct thapi_point *identity, const char *key, const char *value);
const char *point_get(const struct thapi_point *identity, const char *key);
uint64_t point_instances(const struct thapi_point *identity);
