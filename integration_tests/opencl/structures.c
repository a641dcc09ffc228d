/* The tracer's data structures against plain arrays, on random operations. */
#include "integration_tests/helpers/scenario.h"
#include "integration_tests/opencl/setup.h"
#include "utils/base/handle_map.h"
#include "utils/device/busy.h"

#define KEYS 500
#define TIMELINE 400000

static void map(void)
{
	static void *expected[KEYS];
	struct handle_map map = { 0 };

	for (int step = 0; step < 500000; step++) {
		long index = random() % KEYS;
		uintptr_t key = (uintptr_t)(index + 1) * 4096;

		REQUIRE(handle_map_get(&map, key) == expected[index]);
		if (random() % 2) {
			expected[index] = &expected[random() % KEYS];
			REQUIRE(handle_map_put(&map, key, expected[index]));
		} else {
			REQUIRE(handle_map_remove(&map, key) == expected[index]);
			expected[index] = NULL;
		}
	}
	REQUIRE(!handle_map_get(&map, 0) && !handle_map_remove(&map, 0));
}

/* Several windows' worth of intervals, each a little out of order. */
static void busy(void)
{
	static bool covered[TIMELINE + 1000];
	static struct busy_set set;

	for (uint64_t now = 1; now < TIMELINE; now += 20) {
		uint64_t start = now + (uint64_t)random() % 500;
		struct interval added = { start, start + (uint64_t)random() % 15 };
		uint64_t newly_covered = 0;

		for (uint64_t time = added.start; time < added.end; time++) {
			newly_covered += !covered[time];
			covered[time] = true;
		}
		EXPECT(busy_set_add(&set, added), newly_covered);
	}
	REQUIRE(set.forgotten_until > 0);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = { { "map", map },
						     { "busy", busy },
						     { NULL, NULL } };

	return run_scenario(scenarios, argc, argv);
}
