#include "utils/sinks/subscribers/points.h"

#include <stdlib.h>
#include <string.h>

#include "utils/base/handle_map.h"
#include "utils/base/lock.h"
#include "utils/record/names.h"
#include "utils/record/session.h"

static struct handle_map points;

const char *point_intern(const char *text)
{
	return text && session_join() ? name_text(name_intern_api(text)) : text;
}

/* FNV-1a. Tools may store ids, so this must not change. */
static uint64_t hashed(uint64_t hash, const void *data, size_t size)
{
	for (size_t i = 0; i < size; i++)
		/* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it misjudges a
		 * number's bytes */
		hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3;
	return hash;
}

static uint64_t id_of(const struct thapi_point *identity)
{
	const uint64_t place = identity->line | (uint64_t)identity->column << 32;
	uint64_t hash = hashed(0xcbf29ce484222325, identity->name, strlen(identity->name) + 1);

	return hashed(hashed(hash, identity->file, strlen(identity->file) + 1), &place,
		      sizeof(place));
}

struct thapi_point *point_make(const char *name, const char *file, uint32_t line, uint32_t column)
{
	if (!name || !session_join())
		return NULL;

	struct thapi_point wanted = { 0, point_intern(name), point_intern(file ? file : ""), line,
				      column };

	wanted.id = id_of(&wanted);
	tracer_lock();

	struct point *first = handle_map_get(&points, wanted.id | 1);
	struct point *point = first;

	while (point && memcmp(&point->identity, &wanted, sizeof(wanted)) != 0)
		point = point->same_id;
	if (!point && (point = malloc(sizeof(*point)))) {
		*point = (struct point){ .identity = wanted, .same_id = first };
		handle_map_put(&points, wanted.id | 1, point);
	}
	tracer_unlock();
	return point ? &point->identity : NULL;
}

static struct metadata **link_to(const struct thapi_point *identity, const char *key)
{
	struct metadata **link = &point_of(identity)->metadata;

	for (struct metadata *item; (item = metadata_at(link)) && strcmp(item->key, key) != 0;)
		link = &item->next;
	return link;
}

int point_set(struct thapi_point *identity, const char *key, const char *value)
{
	if (!identity || !key || !value)
		return THAPI_INVALID;
	tracer_lock();

	struct metadata **link = link_to(identity, key);
	struct metadata *item = *link;

	if (item) {
		__atomic_store_n(&item->value, point_intern(value), __ATOMIC_RELEASE);
	} else if ((item = malloc(sizeof(*item)))) {
		*item = (struct metadata){ NULL, point_intern(key), point_intern(value) };
		__atomic_store_n(link, item, __ATOMIC_RELEASE);
	}
	tracer_unlock();
	return item ? THAPI_OK : THAPI_FULL;
}

const char *point_get(const struct thapi_point *identity, const char *key)
{
	const struct metadata *item = identity && key ? metadata_at(link_to(identity, key)) : NULL;

	/* Another key may have been added at the end meanwhile. */
	return item && !strcmp(item->key, key) ? metadata_value(item) : NULL;
}

uint64_t point_instances(const struct thapi_point *identity)
{
	return identity ? __atomic_load_n(&point_of(identity)->instances, __ATOMIC_RELAXED) : 0;
}
