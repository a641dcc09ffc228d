#include "backends/sycl/xpti.h"

#include <string.h>

#include "utils/base/symbols.h"

struct payload {
	const char *name, *stack_trace, *file;
	uint32_t line;
};

/* Metadata is libstdc++'s unordered_map, all of whose entries are in one list. */
struct metadata_entry {
	const struct metadata_entry *next;
	int32_t key, value;
};

struct metadata {
	void *buckets;
	size_t bucket_count;
	const struct metadata_entry *first;
};

struct stored_value {
	size_t size;
	const char *bytes;
	uint8_t type;
};

static struct {
	uint8_t (*xptiRegisterStream)(const char *name);
	int32_t (*xptiRegisterCallback)(uint8_t stream, uint16_t notice, xpti_callback *callback);
	const struct payload *(*xptiQueryPayload)(struct xpti_event *event);
	const struct metadata *(*xptiQueryMetadata)(struct xpti_event *event);
	const char *(*xptiLookupString)(int32_t id);
	struct stored_value (*xptiLookupObject)(int32_t id);
} xpti;

#define FIND(function) (xpti.function = symbol_in(&library, #function))

bool xpti_connect(const void *framework)
{
	struct object library;

	return object_at(framework, &library) && FIND(xptiRegisterStream) &&
	       FIND(xptiRegisterCallback) && FIND(xptiQueryPayload) && FIND(xptiQueryMetadata) &&
	       FIND(xptiLookupString) && FIND(xptiLookupObject);
}

void xpti_subscribe(const char *stream, uint16_t notice, xpti_callback *callback)
{
	xpti.xptiRegisterCallback(xpti.xptiRegisterStream(stream), notice, callback);
}

struct source_place xpti_place(struct xpti_event *event)
{
	const struct payload *payload = event ? xpti.xptiQueryPayload(event) : NULL;

	if (!payload)
		return (struct source_place){ 0 };
	if (!payload->file || !payload->file[0] || (int32_t)payload->line <= 0)
		return (struct source_place){ .name = payload->name };
	return (struct source_place){ payload->name, payload->file, payload->line };
}

uint64_t xpti_number(struct xpti_event *event, const char *key)
{
	const struct metadata *metadata = event ? xpti.xptiQueryMetadata(event) : NULL;
	uint64_t number = 0;

	for (const struct metadata_entry *entry = metadata ? metadata->first : NULL; entry;
	     entry = entry->next) {
		const char *name = xpti.xptiLookupString(entry->key);

		if (!name || strcmp(name, key) != 0)
			continue;

		struct stored_value value = xpti.xptiLookupObject(entry->value);

		if (value.bytes && value.size <= sizeof(number))
			memcpy(&number, value.bytes, value.size);
		break;
	}
	return number;
}
