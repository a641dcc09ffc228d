#include "backends/sycl/task_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "utils/base/handle_map.h"
#include "utils/base/lock.h"
#include "utils/record/loss.h"

#define RECENT_NAMES 64

struct known_name {
	struct task_name name;
	struct known_name *same_key;
};

/* By the hash of the label. Under the tracer's lock. */
static struct handle_map known_names;

/* The runtime's texts never move, so their addresses tell what was seen before. */
struct recent_name {
	const char *given, *file;
	unsigned line;
	const struct task_name *name;
};

static struct recent_name recent_names[RECENT_NAMES];

static const char *after(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) ? text : text + strlen(start);
}

static const struct task_name *remember(const char *name, int length, char *label)
{
	uintptr_t key = handle_map_key_of(label, strlen(label));
	struct known_name *first = handle_map_get(&known_names, key);
	struct known_name *known = first;

	while (known && strcmp(known->name.label, label) != 0)
		known = known->same_key;
	if (known || !(known = malloc(sizeof(*known) + length + 1))) {
		free(label);
		return known ? &known->name : NULL;
	}
	snprintf((char *)(known + 1), length + 1, "%s", name);
	*known = (struct known_name){ { (char *)(known + 1), label, strlen(label) }, first };
	handle_map_put(&known_names, key, known);
	return &known->name;
}

static const struct task_name *make(const char *given, const struct source_place *place)
{
	const char *name =
		after(after(after(given, "typeinfo name for "), "memory_transfer_node::"), "::");
	/* As in "Memory Allocation[0x55558fbe36f0]". */
	const char *address = strstr(name, "[0x");
	int length = (int)(address ? (size_t)(address - name) : strlen(name));
	char *label;

	if ((place->file ? asprintf(&label, "%.*s (%s:%u)", length, name, basename(place->file),
				    place->line)
			 : asprintf(&label, "%.*s", length, name)) < 0)
		return NULL;
	return remember(name, length, label);
}

const struct task_name *task_name_of(const char *given, const struct source_place *place)
{
	static const struct task_name unnamed = { "task", "task", sizeof("task") - 1 };
	struct recent_name *recent =
		&recent_names[((uintptr_t)given / sizeof(void *) + place->line) % RECENT_NAMES];

	if (!given)
		return &unnamed;
	tracer_lock();
	if (!recent->name || recent->given != given || recent->file != place->file ||
	    recent->line != place->line)
		*recent =
			(struct recent_name){ given, place->file, place->line, make(given, place) };

	const struct task_name *name = recent->name;

	tracer_unlock();
	if (!name)
		loss_count(LOSS_MEMORY, 0);
	return name ?: &unnamed;
}
