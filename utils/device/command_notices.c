#include "utils/device/command_notices.h"

#include "utils/record/correlation.h"
#include "utils/record/counter_file.h"

#define TEXT(name, value) \
	((struct thapi_value){ name, "const char *", THAPI_TEXT, { .text = (value) } })
#define NUMBER(name, value) \
	((struct thapi_value){ name, "uint64_t", THAPI_UNSIGNED, { .natural = (value) } })

void commands_notify_now(const struct submission *submission)
{
	static const char *const kinds[] = { "other", "kernel", "transfer" };
	static const char *const directions[] = { "other", "h2d", "d2h", "d2d" };
	static const struct launch_shape no_shape;
	const struct counter_row *row = submission->row;
	const struct device_record *device = counter_file_at(row->device);
	const struct launch_shape *shape =
		row->head.units > 1 ? (const void *)(row + 1) : &no_shape;
	const struct thapi_value arguments[] = {
		TEXT("backend", counter_file_name_at(row->backend)),
		TEXT("kind", kinds[submission->origin.kind]),
		TEXT("device", counter_file_name_at(device->name)),
		{ "queue", "const void *", THAPI_POINTER, { .pointer = submission->origin.queue } },
		TEXT("direction", directions[row->direction]),
		NUMBER("bytes", submission->origin.bytes),
		NUMBER("global_x", shape->global[0]),
		NUMBER("global_y", shape->global[1]),
		NUMBER("global_z", shape->global[2]),
		NUMBER("local_x", shape->local[0]),
		NUMBER("local_y", shape->local[1]),
		NUMBER("local_z", shape->local[2]),
	};

	channel_notify(device_channel,
		       &(struct notice){ .event = { .type = THAPI_EVENT_COMMAND,
						    .name = counter_file_name_at(row->name),
						    .correlation = correlation_new(),
						    .parent = submission->call,
						    .argument_count = COUNT_OF(arguments) },
					 .ticks = submission->start_ticks,
					 .duration_ns = submission->duration_ns,
					 .values = arguments });
}
