/* The traffic of each network interface. Linux does not count it by process. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "xprof/base/buffer.h"
#include "xprof/base/index.h"
#include "xprof/record/samplers/sensors/source.h"

#define PATH "/proc/net/dev"
#define HEADING_LINES 2
/* After an interface's name come eight numbers for each direction, with the bytes first. */
#define NUMBERS_OF_DIRECTION 8

struct interface {
	struct live_sensor *received, *sent;
};

static int file;
static struct buffer text;
static struct index interfaces = { .value_size = sizeof(struct interface) };

static void visit_interfaces(void (*visit)(const char *name, char *numbers))
{
	const size_t step = 16384;
	ssize_t size;

	text.size = 0;
	while ((size = pread(file, buffer_room(&text, step), step, (off_t)text.size)) > 0)
		text.size += (size_t)size;
	buffer_add(&text, "", 1);

	char *rest = text.bytes;

	for (int i = 0; i < HEADING_LINES; i++)
		strsep(&rest, "\n");
	for (char *line; (line = strsep(&rest, "\n"));) {
		const char *name = strsep(&line, ":");

		if (line)
			visit(name + strspn(name, " "), line);
	}
}

static void add_interface(const char *name, UNUSED char *numbers)
{
	struct interface *interface = index_get(&interfaces, TEXT_KEY(name));
	struct sensor_spec spec = {
		.device = name, .name = "received", .unit = SENSOR_BYTES, .accumulates = true
	};

	interface->received = sensor_add(spec);
	spec.name = "sent";
	interface->sent = sensor_add(spec);
}

static void count_traffic(const char *name, char *numbers)
{
	const struct interface *interface = index_find(&interfaces, TEXT_KEY(name));

	for (int i = 0; interface && i <= NUMBERS_OF_DIRECTION; i++) {
		uint64_t number = strtoull(numbers, &numbers, 10);

		if (i % NUMBERS_OF_DIRECTION == 0)
			sensor_count(i ? interface->sent : interface->received, number, 0);
	}
}

static void open_interfaces(void)
{
	file = open(PATH, O_RDONLY | O_CLOEXEC);
	if (file >= 0)
		visit_interfaces(add_interface);
	else if (errno != ENOENT)
		source_refuse("cannot read '" PATH "': %s", strerror(errno));
}

static void read_interfaces(void)
{
	visit_interfaces(count_traffic);
}

const struct sensor_source network_source = { "network", open_interfaces, read_interfaces };
