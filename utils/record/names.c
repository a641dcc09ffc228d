#include "utils/record/names.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "utils/base/forks.h"
#include "utils/base/handle_map.h"
#include "utils/base/lock.h"
#include "utils/record/counter_file.h"
#include "utils/record/loss.h"
#include "utils/record/session.h"

#define NAMES_MAX_BYTES (4u << 20)

struct name {
	struct name *same_key;
	const char *text;
	uint32_t offset;
	uint16_t noted_gaps;
	uint16_t filter_result;
};

static struct handle_map names;

static struct name other_names = { .text = "(other names)" };

static struct name *add(uintptr_t key, const char *text, size_t length, size_t *bytes)
{
	size_t size = sizeof(struct name) + length + 1;
	struct name *name = !bytes || *bytes + size < NAMES_MAX_BYTES ? malloc(size) : NULL;

	if (!name)
		return &other_names;
	*name = (struct name){
		.same_key = handle_map_get(&names, key),
		.text = memcpy(name + 1, text, length + 1),
	};
	if (!handle_map_put(&names, key, name)) {
		free(name);
		return &other_names;
	}
	if (bytes)
		*bytes += size;
	return name;
}

static struct name *intern(const char *text, size_t *bytes)
{
	size_t length = strlen(text);
	uintptr_t key = handle_map_key_of(text, length);

	tracer_lock();

	struct name *name = handle_map_get(&names, key);

	while (name && strcmp(name->text, text) != 0)
		name = name->same_key;
	if (!name)
		name = add(key, text, length, bytes);
	tracer_unlock();
	return name;
}

struct name *name_intern(const char *text)
{
	static size_t bytes;

	return intern(text, &bytes);
}

struct name *name_intern_annotation(const char *text)
{
	static size_t bytes;

	return intern(text, &bytes);
}

struct name *name_intern_source(const char *text)
{
	static size_t bytes;

	return intern(text, &bytes);
}

struct name *name_intern_api(const char *text)
{
	return intern(text, NULL);
}

const char *name_text(const struct name *name)
{
	return name->text;
}

enum filter_result name_filter_result(const struct name *name)
{
	return __atomic_load_n(&name->filter_result, __ATOMIC_RELAXED);
}

void name_set_filter_result(struct name *name, enum filter_result filter_result)
{
	__atomic_store_n(&name->filter_result, filter_result, __ATOMIC_RELAXED);
}

uint32_t name_offset(struct name *name)
{
	if (!name->offset) {
		struct name_record record = { { 0, 0 } };
		void *stored = counter_file_append(RECORD_NAME, &record, sizeof(record), name->text,
						   strlen(name->text) + 1);

		name->offset = stored ? counter_file_offset(stored) : 0;
	}
	return name->offset;
}

struct gap_record *name_add_gap(struct name *name, enum gap_kind kind)
{
	struct gap_record gap = { .kind = kind, .name = name_offset(name) };
	struct gap_record *stored =
		gap.name ? counter_file_append(RECORD_GAP, &gap, sizeof(gap), NULL, 0) : NULL;

	name->noted_gaps |= 1u << kind;
	if (!stored)
		counter_file_count_loss();
	return stored;
}

void name_note_gap(const char *function, enum gap_kind kind)
{
	struct name *name = name_intern_api(function);

	tracer_lock();
	if (!(name->noted_gaps & 1u << kind))
		name_add_gap(name, kind);
	tracer_unlock();
}

void name_note_sentence(enum gap_kind kind, const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0) {
		loss_count(LOSS_MEMORY, 0);
	} else {
		name_note_gap(text, kind);
		free(text);
	}
	va_end(arguments);
}

static void forget_chain(void *first)
{
	for (struct name *name = first; name; name = name->same_key)
		name->offset = name->noted_gaps = 0;
}

static void reset_in_child(void)
{
	handle_map_each(&names, forget_chain);
	forget_chain(&other_names);
}
RESET_AFTER_FORK(reset_in_child);
