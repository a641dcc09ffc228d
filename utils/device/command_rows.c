#include "utils/device/command_rows.h"

#include <stdlib.h>
#include <string.h>

#include "utils/base/forks.h"
#include "utils/base/handle_map.h"
#include "utils/device/devices.h"
#include "utils/record/backend.h"
#include "utils/record/counter_file.h"
#include "utils/record/names.h"
#include "utils/record/row.h"
#include "utils/record/session.h"
#include "utils/record/thread.h"

/* Past this many rows with a launch shape, a new shape counts in its kernel's plain row. */
#define MAX_SHAPED_ROWS 8192

struct known_row {
	struct known_row *same_hash;
	enum record_kind kind;
	const struct thread_record *thread;
	struct command command;
	struct counter_row *row;
};

static struct handle_map known_rows;
static unsigned shaped_rows;
/* Programs repeat themselves, and comparing is cheaper than hashing. */
static const struct known_row *latest;

static ALWAYS_INLINE bool is_row_of(const struct known_row *known, enum record_kind kind,
				    const struct thread_record *thread,
				    const struct command *command)
{
	const struct command *own = &known->command;

	if (known->kind != kind || known->thread != thread || own->backend != command->backend ||
	    own->name != command->name || own->device != command->device ||
	    own->direction != command->direction || own->has_shape != command->has_shape)
		return false;
	return !own->has_shape || !memcmp(&own->shape, &command->shape, sizeof(own->shape));
}

/* The terms are independent, so the processor works on all of them at once. */
static uintptr_t hash_of(const struct thread_record *thread, const struct command *command)
{
	const struct launch_shape *shape = &command->shape;
	uintptr_t hash = (uintptr_t)thread * 0x9e3779b1 + (uintptr_t)command->name * 0x85ebca77 +
			 (uintptr_t)command->device;

	if (command->has_shape)
		hash += shape->global[0] * 0xc2b2ae3e + shape->global[1] * 0x27d4eb2f165667c6 +
			shape->global[2] * 0x165667b19e3779fa +
			shape->local[0] * 0xd6e8feb86659fd94 +
			shape->local[1] * 0xa0761d6478bd642e + shape->local[2] * 0xe7037ed1a0b428da;
	return hash | 1;
}

static struct counter_row *append(enum record_kind kind, const struct thread_record *thread,
				  const struct command *command)
{
	struct counter_row row = {
		.backend = name_offset(name_intern_api(command->backend->name)),
		.name = name_offset(command->name),
		.thread = counter_file_offset(thread),
		.device = command->device ? device_offset(command->device) : 0,
		.direction = command->direction,
		.min = UINT64_MAX,
	};

	if (!row.backend || !row.name || (command->device && !row.device))
		return NULL;

	const struct launch_shape *shape = command->has_shape ? &command->shape : NULL;
	size_t shape_size = shape ? sizeof(*shape) : 0;

	shaped_rows += command->has_shape;
	if (kind == RECORD_TRAFFIC)
		return counter_file_append(kind, &row, sizeof(row), shape, shape_size);

	struct counter_row *added = row_append_for_times(kind, &row, shape, shape_size);

	if (added)
		row_distribution(added)->command_kind = (uint8_t)command->kind;
	return added;
}

static struct counter_row *find_or_add(enum record_kind kind, const struct thread_record *thread,
				       const struct command *command)
{
	uintptr_t hash = hash_of(thread, command);
	struct known_row *first = handle_map_get(&known_rows, hash);

	for (struct known_row *known = first; known; known = known->same_hash)
		if (is_row_of(known, kind, thread, command))
			return (latest = known)->row;
	if (command->has_shape && shaped_rows >= MAX_SHAPED_ROWS)
		return NULL;

	struct counter_row *row = append(kind, thread, command);
	struct known_row *known = row ? malloc(sizeof(*known)) : NULL;

	if (known) {
		*known = (struct known_row){ first, kind, thread, *command, row };
		if (!handle_map_put(&known_rows, hash, known))
			free(known);
	}
	return row;
}

static NOT_INLINE struct counter_row *
search(enum record_kind kind, const struct thread_record *thread, const struct command *command)
{
	struct counter_row *row = thread ? find_or_add(kind, thread, command) : NULL;

	if (!row && thread && command->has_shape) {
		struct command shapeless = *command;

		shapeless.has_shape = false;
		row = find_or_add(kind, thread, &shapeless);
	}
	if (!row)
		counter_file_count_loss();
	return row;
}

struct counter_row *command_row(enum record_kind kind, const struct command *command)
{
	if (latest && is_row_of(latest, kind, thread_counters.record, command))
		return latest->row;
	return search(kind, thread_record(), command);
}

struct counter_row *command_row_beside(const struct counter_row *other,
				       const struct command *command)
{
	return search(RECORD_COMMANDS, counter_file_at(other->thread), command);
}

static void reset_in_child(void)
{
	latest = NULL;
	fork_abandon_map(&known_rows);
	shaped_rows = 0;
}
RESET_AFTER_FORK(reset_in_child);
