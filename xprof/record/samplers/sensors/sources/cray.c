/* The meters of an HPE Cray blade. A file has a line such as "4321 J 1700000000000000 us". */
#include <string.h>

#include "xprof/record/samplers/sensors/sources/sysfs.h"

/* The energy moves in whole joules, ten times a second, so its rate is read from the power. */
static void open_meters(void)
{
	const char *directory = sysfs_path("cray/pm_counters");
	path_list meters = sysfs_list(directory, "*energy");
	path_list thermometers = sysfs_list(directory, "*_temp");

	FOR_EACH (path, meters) {
		const char *file = basename(*path);
		int prefix = (int)(strlen(file) - strlen("energy"));
		/* The node's meter includes all the others. */
		struct sensor_spec spec =
			prefix ? energy_spec(copy_text(file, (size_t)prefix - 1), PART_NONE, 1e6)
			       : energy_spec("node", PART_NODE, 1e6);
		const struct file_sensor *energy = sysfs_add(directory, file, spec);

		if (energy)
			sysfs_add_power(directory, format_text("%.*spower", prefix, file), 1,
					energy, spec);
	}
	FOR_EACH (path, thermometers) {
		const char *file = basename(*path);

		sysfs_add(directory, file,
			  (struct sensor_spec){
				  .device = copy_text(file, strlen(file) - strlen("_temp")),
				  .name = "temperature",
				  .unit = SENSOR_CELSIUS });
	}
}

const struct sensor_source cray_source = { "cray", open_meters, sysfs_read };
