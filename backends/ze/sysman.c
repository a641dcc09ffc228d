/* Intel's GPUs for --sample, through Level Zero's Sysman. It is part of iprof. */
#include <dlfcn.h>
#include <stdio.h>

#include "backends/ze/sysman_abi.h"
#include "xprof/base/index.h"
#include "xprof/record/samplers/sensors/source.h"

typedef ARRAY(void *) handle_list;
typedef uint32_t query_function(void *handle, void *answer);

struct component {
	const struct component_kind *kind;
	void *handle;
	query_function *query; /* NULL once it has turned out to be unsupported */
	struct live_sensor *sensor, *throttled;
	struct sysman_counter before;
};

struct component_kind {
	const char *lister, *describer, *reader;
	uint32_t type;
	enum sensor_unit unit;
	double scale;
	const char *names[4]; /* by the kind in its properties; without any, `any_name` */
	const char *any_name;
	uint32_t (*read)(struct component *component);
};

static void *library;
static ARRAY(struct component) components;

static const char *text_of(uint32_t status)
{
	static char number[32];

	if (status == SYSMAN_NOT_PERMITTED)
		return "insufficient permissions";
	if (status == SYSMAN_DEVICE_LOST)
		return "the device is lost";
	snprintf(number, sizeof(number), "error %#x", status);
	return number;
}

static bool means_absent(uint32_t status)
{
	return status == SYSMAN_UNSUPPORTED || status == SYSMAN_UNINITIALIZED;
}

static bool succeeds(const char *function, uint32_t status)
{
	if (status && !means_absent(status))
		source_refuse("%s: %s", function, text_of(status));
	return !status;
}

static uint32_t call_lister(void *function, void *parent, uint32_t *count, void **handles)
{
	return parent ? ((uint32_t(*)(void *, uint32_t *, void **))function)(parent, count, handles)
		      : ((uint32_t(*)(uint32_t *, void **))function)(count, handles);
}

/* The drivers have no parent. */
static handle_list list(const char *lister, void *parent)
{
	void *function = dlsym(library, lister);
	uint32_t count = 0;

	if (!function || !succeeds(lister, call_lister(function, parent, &count, NULL)) || !count)
		return (handle_list){ 0 };

	void **handles = allocate(count * sizeof(*handles));

	return (handle_list){ handles,
			      succeeds(lister, call_lister(function, parent, &count, handles))
				      ? count
				      : 0 };
}

static bool describe(const char *describer, void *handle, struct sysman_properties *properties)
{
	query_function *function = dlsym(library, describer);

	return function && succeeds(describer, function(handle, properties));
}

/* Reading */

static uint32_t read_energy(struct component *meter)
{
	struct sysman_counter energy = { 0 };
	uint32_t status = meter->query(meter->handle, &energy);

	if (!status)
		sensor_count(meter->sensor, energy.count, energy.microseconds * 1000);
	return status;
}

static uint32_t read_activity(struct component *engine)
{
	struct sysman_counter now = { 0 };
	struct sysman_counter before = engine->before;
	uint32_t status = engine->query(engine->handle, &now);

	if (status || now.microseconds == before.microseconds)
		return status;
	engine->before = now;
	if (before.microseconds && now.microseconds > before.microseconds &&
	    now.count >= before.count) {
		double share = (double)(now.count - before.count) /
			       (double)(now.microseconds - before.microseconds);

		sensor_set(engine->sensor, share < 1 ? share : 1);
	}
	return status;
}

static uint32_t read_frequency(struct component *domain)
{
	struct sysman_frequency_state state = { .header.type = TYPE_FREQUENCY_STATE };
	uint32_t status = domain->query(domain->handle, &state);

	if (status || state.actual < 0)
		return status;
	sensor_set(domain->sensor, state.actual);
	if (domain->throttled)
		sensor_set(domain->throttled, state.throttle_reasons & SYSMAN_THROTTLING ? 100 : 0);
	return status;
}

static uint32_t read_memory(struct component *module)
{
	struct sysman_memory_state state = { .header.type = TYPE_MEMORY_STATE };
	uint32_t status = module->query(module->handle, &state);

	if (!status && state.size && state.size >= state.free)
		sensor_set(module->sensor, (double)(state.size - state.free));
	return status;
}

static uint32_t read_temperature(struct component *thermometer)
{
	double celsius = 0;
	uint32_t status = thermometer->query(thermometer->handle, &celsius);

	if (!status)
		sensor_set(thermometer->sensor, celsius);
	return status;
}

static void read_components(void)
{
	FOR_EACH (each, components) {
		uint32_t status = each->query ? each->kind->read(each) : 0;

		if (means_absent(status))
			each->query = NULL;
		else if (status)
			sensor_fail(each->sensor, "%s: %s", each->kind->reader, text_of(status));
	}
}

/* Finding what a GPU has */

static const struct component_kind meters = { .lister = "zesDeviceEnumPowerDomains",
					      .describer = "zesPowerGetProperties",
					      .reader = "zesPowerGetEnergyCounter",
					      .read = read_energy };

static const struct component_kind levels[] = {
	{ "zesDeviceEnumEngineGroups", "zesEngineGetProperties", "zesEngineGetActivity",
	  TYPE_ENGINE, SENSOR_PERCENT, 100,
	  .names = { [ENGINES_ALL] = "utilization",
		     [ENGINES_COMPUTE] = "compute_utilization",
		     [ENGINES_COPY] = "copy_utilization" },
	  .read = read_activity },
	{ "zesDeviceEnumFrequencyDomains", "zesFrequencyGetProperties", "zesFrequencyGetState",
	  TYPE_FREQUENCY, SENSOR_HERTZ, 1e6,
	  .names = { [FREQUENCY_OF_GPU] = "clock", [FREQUENCY_OF_MEMORY] = "memory_clock" },
	  .read = read_frequency },
	{ "zesDeviceEnumMemoryModules", "zesMemoryGetProperties", "zesMemoryGetState", TYPE_MEMORY,
	  SENSOR_BYTES, 1, .any_name = "used_memory", .read = read_memory },
	{ "zesDeviceEnumTemperatureSensors", "zesTemperatureGetProperties",
	  "zesTemperatureGetState", TYPE_TEMPERATURE, SENSOR_CELSIUS, 1,
	  .names = { [TEMPERATURE_OF_GPU] = "temperature",
		     [TEMPERATURE_OF_MEMORY] = "memory_temperature" },
	  .read = read_temperature },
};

/* A second one of a name gets a number, since reports would take the two for one. */
static struct component *add_component(const struct component_kind *kind, void *handle,
				       struct sensor_spec spec)
{
	static struct index namesakes = { .value_size = sizeof(unsigned) };
	unsigned *count =
		index_get(&namesakes, TEXT_KEY(format_text("%s %s", spec.device, spec.name)));

	if ((*count)++)
		spec.device = format_text("%s#%u", spec.device, *count);
	ARRAY_APPEND(components, (struct component){ .kind = kind,
						     .handle = handle,
						     .query = dlsym(library, kind->reader),
						     .sensor = sensor_add(spec) });
	return &components.items[components.count - 1];
}

static const char *place_name(const char *gpu, bool is_on_tile, uint32_t tile)
{
	return is_on_tile ? format_text("%s.%u", gpu, tile) : gpu;
}

static void add_level(const struct component_kind *kind, void *handle, const char *gpu)
{
	struct sysman_properties properties = { .header.type = kind->type, .room = { 0 } };

	if (!describe(kind->describer, handle, &properties))
		return;

	uint32_t which = properties.component.kind;
	struct sensor_spec spec = {
		.device =
			place_name(gpu, properties.component.is_on_tile, properties.component.tile),
		.name = which < COUNT_OF(kind->names) && !kind->any_name ? kind->names[which]
									 : kind->any_name,
		.unit = kind->unit,
		.scale = kind->scale,
	};
	struct component *added = spec.name ? add_component(kind, handle, spec) : NULL;

	if (added && kind->type == TYPE_FREQUENCY && which == FREQUENCY_OF_GPU)
		added->throttled = sensor_add((struct sensor_spec){
			.device = spec.device, .name = "throttled", .unit = SENSOR_PERCENT });
}

struct meter {
	void *handle;
	const char *device;
	bool is_on_tile;
	int breadth; /* a meter includes those of its GPU with less; 0 if it does not count */
};

static struct meter describe_meter(void *handle, const char *gpu)
{
	static const char *const endings[] = { "", "", ".package", "", ".memory", ".cores" };
	uint64_t limit[16] = { 0 };
	struct sysman_power_extension extension = { .header.type = TYPE_POWER_EXTENSION,
						    .default_limit = limit };
	struct sysman_properties properties = { .header = { TYPE_POWER, &extension },
						.room = { 0 } };
	struct sysman_counter energy;
	query_function *read = dlsym(library, meters.reader);

	if (!describe(meters.describer, handle, &properties)) {
		properties.header.next = NULL;
		if (!describe(meters.describer, handle, &properties))
			return (struct meter){ 0 };
	}
	if (!read || !succeeds(meters.reader, read(handle, &energy)))
		return (struct meter){ 0 };

	bool is_on_tile = properties.power.is_on_tile;
	uint32_t domain = extension.domain;

	return (struct meter){
		.handle = handle,
		.device = format_text("%s%s", place_name(gpu, is_on_tile, properties.power.tile),
				      domain < COUNT_OF(endings) ? endings[domain] : ".other"),
		.is_on_tile = is_on_tile,
		.breadth = domain >= POWER_OF_MEMORY ? 0
			   : is_on_tile		     ? 1
			   : domain == POWER_OF_CARD ? 3
						     : 2,
	};
}

/* The run's energy takes the broadest meter of a GPU, or else those of all its tiles. */
static void add_meters(void *device, const char *gpu)
{
	struct sysman_properties properties = { .header.type = TYPE_DEVICE, .room = { 0 } };
	bool is_integrated = describe("zesDeviceGetProperties", device, &properties) &&
			     properties.device.flags & DEVICE_IS_INTEGRATED;
	handle_list handles = list(meters.lister, device);
	ARRAY(struct meter) found = { 0 };
	int counted = 1;

	FOR_EACH (handle, handles) {
		struct meter meter = describe_meter(*handle, gpu);

		if (meter.handle)
			ARRAY_APPEND(found, meter);
		counted = meter.breadth > counted ? meter.breadth : counted;
	}
	FOR_EACH (meter, found) {
		enum energy_part part = meter->breadth != counted ? PART_NONE
					: is_integrated		  ? PART_GPU_IN_CPU
								  : PART_GPU;

		add_component(&meters, meter->handle, energy_spec(meter->device, part, 1));
		if (part != PART_NONE && !meter->is_on_tile)
			counted = -1;
	}
}

static void add_gpu(void *device, const char *gpu)
{
	add_meters(device, gpu);
	for (const struct component_kind *kind = levels; kind < levels + COUNT_OF(levels); kind++) {
		handle_list handles = list(kind->lister, device);

		FOR_EACH (handle, handles)
			add_level(kind, *handle, gpu);
	}
}

static bool add_gpus(const char *initializer, const char *driver_lister, const char *device_lister)
{
	uint32_t (*initialize)(uint32_t) = dlsym(library, initializer);
	unsigned count = 0;

	if (!initialize || !succeeds(initializer, initialize(0)))
		return false;

	handle_list drivers = list(driver_lister, NULL);

	FOR_EACH (driver, drivers) {
		handle_list devices = list(device_lister, *driver);

		FOR_EACH (device, devices)
			add_gpu(*device, format_text("gpu%u", count++));
	}
	return true;
}

static void open_gpus(void)
{
	/* One rank samples all of its node's GPUs, whichever it has for itself. */
	unsetenv("ZE_AFFINITY_MASK");
	unsetenv("ZES_ENABLE_SYSMAN");
	setenv("ZE_FLAT_DEVICE_HIERARCHY", "COMPOSITE", 1);
	library = dlopen("libze_loader.so.1", RTLD_NOW);
	if (!library || add_gpus("zesInit", "zesDriverGet", "zesDeviceGet"))
		return;
	/* Before version 1.5, Sysman took the core's handles. */
	setenv("ZES_ENABLE_SYSMAN", "1", 1);
	add_gpus("zeInit", "zeDriverGet", "zeDeviceGet");
}

const struct sensor_source sysman_source = { "sysman", open_gpus, read_components };
