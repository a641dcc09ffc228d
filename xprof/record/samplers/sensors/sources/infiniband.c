/* The traffic of InfiniBand's ports, and of the other RDMA adapters that show it there. */
#include <string.h>

#include "xprof/record/samplers/sensors/sources/sysfs.h"

static const struct {
	const char *file, *name;
	enum sensor_unit unit;
	double scale;
} counters[] = {
	{ "port_xmit_data", "sent", SENSOR_BYTES, 4 },
	{ "port_rcv_data", "received", SENSOR_BYTES, 4 },
	{ "port_xmit_wait", "send_waits", SENSOR_COUNT, 1 },
};

static void add_port(const char *adapter, const char *port)
{
	for (size_t i = 0; i < COUNT_OF(counters); i++) {
		struct file_sensor *added = sysfs_add(
			format_text("%s/counters", port), counters[i].file,
			(struct sensor_spec){
				.device = format_text("%s:%s", basename(adapter), basename(port)),
				.name = counters[i].name,
				.unit = counters[i].unit,
				.accumulates = true,
				.scale = counters[i].scale });

		/* On older adapters they have 32 bits. */
		if (added)
			added->sticks_at = UINT32_MAX;
	}
}

static void open_ports(void)
{
	path_list adapters = sysfs_list(sysfs_path("class/infiniband"), "*");

	FOR_EACH (adapter, adapters) {
		path_list ports = sysfs_list(format_text("%s/ports", *adapter), "*");

		FOR_EACH (port, ports)
			add_port(*adapter, *port);
	}
}

const struct sensor_source infiniband_source = { "infiniband", open_ports, sysfs_read };
