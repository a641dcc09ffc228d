#include "utils/record/command_rows.h"

#include <stdlib.h>
#include <string.h>

#include "utils/base/handle_map.h"
#include "utils/device/devices.h"
#include "utils/intercept/backend.h"
#include "utils/record/counter_file.h"
#include "utils/record/names.h"
#include "utils/record/session.h"
#include "utils/record/thread.h"

/* Past this many rows with a launch shape, a new shape counts in its kernel's plain row. */
#define MAX_SHAPED_ROWS 8192

/* Compared as bytes, so it has no padding. */
struct row_key {
	const struct backend *backend;
	struct name *name;
	struct thread_record *thread;
	struct device *device;
	uint16_t kind;
	uint16_t direction;
	uint32_t has_shape;
	struct launch_shape shape;
};

struct known_row {
	struct known_row *same_hash;
	struct row_key key;
	struct counter_row *row;
};

static struct handle_map known_rows;
static unsigned shaped_rows;

static struct counter_row *append(const struct row_key *key)
{
	struct counter_row row = {
		.backend = name_offset(name_intern(key->backend->name)),
		.name = name_offset(key->name),
		.thread = counter_file_offset(key->thread),
		.device = key->device ? device_offset(key->device) : 0,
		.direction = key->direction,
		.min = UINT64_MAX,
	};

	if (!row.backend || !row.name || (key->device && !row.device))
		return NULL;
	if (!key->has_shape)
		return counter_file_append(key->kind, &row, sizeof(row), NULL, 0);
	shaped_rows++;
	return counter_file_append(key->kind, &row, sizeof(row), &key->shape, sizeof(key->shape));
}

static struct counter_row *find_or_add(const struct row_key *key)
{
	uintptr_t hash = handle_map_key_of(key, sizeof(*key));
	struct known_row *first = handle_map_get(&known_rows, hash);

	for (struct known_row *known = first; known; known = known->same_hash)
		if (!memcmp(&known->key, key, sizeof(*key)))
			return known->row;
	if (key->has_shape && shaped_rows >= MAX_SHAPED_ROWS)
		return NULL;

	struct counter_row *row = append(key);
	struct known_row *known = row ? malloc(sizeof(*known)) : NULL;

	if (known) {
		*known = (struct known_row){ first, *key, row };
		if (!handle_map_put(&known_rows, hash, known))
			free(known);
	}
	return row;
}

struct counter_row *command_row(enum record_kind kind, const struct command *command)
{
	struct row_key key = {
		.backend = command->backend,
		.name = command->name,
		.thread = thread_record(),
		.device = kind == RECORD_COMMANDS ? command->device : NULL,
		.kind = (uint16_t)kind,
		.direction = (uint16_t)command->direction,
	};
	struct counter_row *row = NULL;

	if (key.thread && command->has_shape) {
		struct row_key shaped = key;

		shaped.has_shape = true;
		shaped.shape = command->shape;
		row = find_or_add(&shaped);
	}
	if (key.thread && !row)
		row = find_or_add(&key);
	if (!row)
		session_count_lost_record();
	return row;
}

void command_rows_forget_file(void)
{
	known_rows = (struct handle_map){ NULL, 0, 0 };
	shaped_rows = 0;
}
