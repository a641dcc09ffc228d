/* AMD's GPUs, from the kernel driver's files. */
#include <string.h>

#include "xprof/record/samplers/sensors/sources/sysfs.h"

static const struct {
	const char *file, *name;
	enum sensor_unit unit;
	bool is_in_hwmon;
	double scale;
} levels[] = {
	{ "gpu_busy_percent", "utilization", SENSOR_PERCENT, false, 1 },
	{ "mem_busy_percent", "memory_utilization", SENSOR_PERCENT, false, 1 },
	{ "mem_info_vram_used", "used_memory", SENSOR_BYTES, false, 1 },
	{ "freq1_input", "clock", SENSOR_HERTZ, true, 1 },
	{ "freq2_input", "memory_clock", SENSOR_HERTZ, true, 1 },
	{ "temp1_input", "temperature", SENSOR_CELSIUS, true, 1e-3 },
	{ "temp2_input", "junction_temperature", SENSOR_CELSIUS, true, 1e-3 },
	{ "temp3_input", "memory_temperature", SENSOR_CELSIUS, true, 1e-3 },
};

/* Only an APU has the northbridge's voltage, and its power includes the processor's. */
static void add_card(const char *card, const char *device, const char *hwmon)
{
	bool is_apu = sysfs_list(hwmon, "in1_input").count;
	struct sensor_spec energy = energy_spec(card, is_apu ? PART_GPU_IN_CPU : PART_GPU, 1);

	if (!sysfs_add_power(hwmon, "power1_average", 1e-6, NULL, energy))
		sysfs_add_power(hwmon, "power1_input", 1e-6, NULL, energy);
	for (size_t i = 0; i < COUNT_OF(levels); i++)
		sysfs_add(levels[i].is_in_hwmon ? hwmon : device, levels[i].file,
			  (struct sensor_spec){ .device = card,
						.name = levels[i].name,
						.unit = levels[i].unit,
						.scale = levels[i].scale });
}

static void open_cards(void)
{
	path_list cards = sysfs_list(sysfs_path("class/drm"), "card*");

	FOR_EACH (card, cards) {
		/* Such as "card0-DP-1", which is a connector. */
		if (strchr(basename(*card), '-'))
			continue;

		const char *device = format_text("%s/device", *card);
		path_list hwmons = sysfs_list(format_text("%s/hwmon", device), "hwmon*");

		FOR_EACH (hwmon, hwmons)
			if (!strcmp(sysfs_text(*hwmon, "name"), "amdgpu"))
				add_card(basename(*card), device, *hwmon);
	}
}

const struct sensor_source amdgpu_source = { "amdgpu", open_cards, sysfs_read };
