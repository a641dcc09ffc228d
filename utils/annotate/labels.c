#include "utils/annotate/labels.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "utils/base/forks.h"
#include "utils/base/lock.h"
#include "utils/record/counter_file.h"
#include "utils/record/names.h"
#include "utils/record/row.h"
#include "utils/record/session.h"
#include "utils/record/thread.h"

/* Over all threads. Past either, a new name counts under this one. */
#define MAX_LABELS 65536
#define MAX_BYTES (4u << 20)
#define OTHER_NAMES "(other names)"

/* It stays with a thread's counters, for the thread that takes those over. */
struct label_set {
	struct label_set *next;
	struct handle_map labels;
};

static struct label_set *sets;
static size_t label_count;
static size_t label_bytes;

char *label_text(const struct domain *domain, const char *name, size_t length)
{
	char *text;

	if (!length) {
		name = "(unnamed)";
		length = strlen(name);
	}
	return asprintf(&text, "%s%s%.*s", domain->name, domain->length ? ":" : "", (int)length,
			name) < 0
		       ? NULL
		       : text;
}

static uintptr_t key_of(enum label_kind kind, const struct domain *domain, const char *name,
			size_t length)
{
	return (handle_map_key_of(name, length) + domain->key + (uintptr_t)kind * 2) | 1;
}

static ALWAYS_INLINE struct label *find(enum label_kind kind, const struct domain *domain,
					const char *name, size_t length)
{
	const struct label_set *set = thread_counters.labels;
	struct label *label =
		set ? handle_map_get(&set->labels, key_of(kind, domain, name, length)) : NULL;

	while (label && (label->kind != kind || label->domain_key != domain->key ||
			 label->name_length != length || memcmp(label->name, name, length) != 0))
		label = label->same_key;
	return label;
}

static struct counter_row *append_row(enum label_kind kind, const struct domain *domain,
				      struct name *name)
{
	const struct range_tail tail = { .flags = (kind == LABEL_SPAN ? RANGE_IS_STARTED : 0) |
						  (domain->ends_at_exit ? RANGE_ENDS_AT_EXIT : 0) };
	struct counter_row row = {
		.backend = name_offset(name_intern_api(domain->source)),
		.name = name_offset(name),
		.thread = counter_file_offset(thread_counters.record),
		.min = UINT64_MAX,
	};

	if (!row.backend || !row.name)
		return NULL;
	if (kind == LABEL_MARK)
		return counter_file_append(RECORD_MARKS, &row, sizeof(row), NULL, 0);
	return row_append_for_times(RECORD_RANGES, &row, &tail, sizeof(tail));
}

static struct label *add(enum label_kind kind, const struct domain *domain, const char *name,
			 size_t length)
{
	struct handle_map *labels = &thread_counters.labels->labels;
	uintptr_t key = key_of(kind, domain, name, length);
	char *text = label_text(domain, name, length);
	struct name *interned = text ? name_intern_api(text) : NULL;
	struct counter_row *row = interned ? append_row(kind, domain, interned) : NULL;
	struct label *label = row ? malloc(sizeof(*label) + length) : NULL;

	free(text);
	if (!label)
		return NULL;
	*label = (struct label){ handle_map_get(labels, key),
				 row,
				 kind,
				 domain->ends_at_exit,
				 domain->source,
				 domain->key,
				 name_text(interned),
				 domain->length,
				 length };
	memcpy(label->name, name, length);
	label_count++;
	label_bytes += domain->length + length;
	if (handle_map_put(labels, key, label))
		return label;
	free(label);
	return NULL;
}

static bool have_set(void)
{
	if (!thread_record())
		return false;
	if (!thread_counters.labels && (thread_counters.labels = calloc(1, sizeof(*sets)))) {
		thread_counters.labels->next = sets;
		sets = thread_counters.labels;
	}
	return thread_counters.labels;
}

static struct label *find_or_add(enum label_kind kind, const struct domain *domain,
				 const char *name, size_t length)
{
	struct label *label = find(kind, domain, name, length);

	if (label)
		return label;
	if (label_count < MAX_LABELS && label_bytes + domain->length + length <= MAX_BYTES)
		return add(kind, domain, name, length);

	const struct domain none = domain_named(domain->source, "");

	label = find(kind, &none, OTHER_NAMES, strlen(OTHER_NAMES));
	return label ? label : add(kind, &none, OTHER_NAMES, strlen(OTHER_NAMES));
}

static NOT_INLINE struct label *search(enum label_kind kind, const struct domain *domain,
				       const char *name, size_t length)
{
	int saved_errno = errno;

	tracer_lock();

	struct label *label = have_set() ? find_or_add(kind, domain, name, length) : NULL;

	tracer_unlock();
	if (!label)
		counter_file_count_loss();
	errno = saved_errno;
	return label;
}

const struct label *label_for(enum label_kind kind, const struct domain *domain, const char *name,
			      size_t length)
{
	if (unlikely(!length))
		name = "";

	const struct label *label = find(kind, domain, name, length);

	return likely(label) ? label : search(kind, domain, name, length);
}

static void reset_in_child(void)
{
	for (struct label_set *next; sets; sets = next) {
		next = sets->next;
		fork_abandon_map(&sets->labels);
		fork_abandon(sets);
	}
	label_count = label_bytes = 0;
}
RESET_AFTER_FORK(reset_in_child);
