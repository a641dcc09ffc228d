/* The processors' energy, from the powercap zones of RAPL. AMD's have the same names as Intel's. */
#include <string.h>

#include "xprof/record/samplers/sensors/sources/sysfs.h"

/* "core" and "uncore" are inside their package, and "dram" is not. What "psys" includes depends on
 * the board. */
static enum energy_part part_named(const char *name)
{
	if (!strncmp(name, "package", strlen("package")))
		return PART_CPU;
	return strcmp(name, "dram") ? PART_NONE : PART_MEMORY;
}

/* The zones "intel-rapl-mmio:*" show the same packages again. */
static void open_zones(void)
{
	path_list zones = sysfs_list(sysfs_path("class/powercap"), "intel-rapl:*");

	FOR_EACH (zone, zones) {
		const char *name = sysfs_text(*zone, "name");
		struct sensor_spec spec = energy_spec(name, part_named(name), 1);
		const char *last_colon = strrchr(*zone, ':');

		if (last_colon != strchr(basename(*zone), ':'))
			spec.device = format_text(
				"%s.%s",
				sysfs_text(copy_text(*zone, (size_t)(last_colon - *zone)), "name"),
				name);
		spec.wraps_after = strtoull(sysfs_text(*zone, "max_energy_range_uj"), NULL, 10);
		sysfs_add(*zone, "energy_uj", spec);
	}
}

const struct sensor_source rapl_source = { "rapl", open_zones, sysfs_read };
