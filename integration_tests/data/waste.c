/*
 * PROGRAM RULE [fixed]: the waste that a rule about data looks for, or the same work without it. It
 * is in the range "all", whose time is printed. The tests and the benchmarks share it.
 */
#include "headers/thapi.h"
#include "integration_tests/data/data.h"
#include "utils/format/clock.h"

#define STEPS 20

static size_t size = 1 << 20;
static void *memory;
static unsigned *host;

void *distinctive_data(size_t bytes)
{
	static unsigned next = 1;
	unsigned *words = malloc(bytes);

	REQUIRE(words);
	for (size_t i = 0; i < bytes / sizeof(*words); i++)
		words[i] = next++;
	return words;
}

/* With "changed" the host changes the data, and with "at-once" it does not even wait for it. */
static void round_trip(void)
{
	for (int i = 0; i < STEPS; i++) {
		data_change(memory);
		if (!argument_is("fixed")) {
			data_download(host, memory, size);
			if (!argument_is("at-once"))
				data_wait();
			host[size / sizeof(*host) - 1] += argument_is("changed");
			data_upload(memory, host, size);
		}
		data_wait();
	}
}

/* With "reset" the device changes the data, so that each upload is needed. */
static void repeated_upload(void)
{
	for (int i = 0; i <= STEPS; i++) {
		if (argument_is("changed"))
			host[size / sizeof(*host) - 1]++;
		if (!i || !argument_is("fixed"))
			data_upload(memory, host, size);
		(argument_is("reset") ? data_change : data_use)(memory);
		data_wait();
	}
}

static void make_again(void (*make)(void), int times)
{
	for (int i = 0; i <= times; i++) {
		if (!i || !argument_is("fixed"))
			make();
		data_use(memory);
	}
	data_wait();
}

static void rebuild(void)
{
	make_again(data_build, 4);
}

static void kernel_objects(void)
{
	make_again(data_make_kernel, 50);
}

/* New memory holds nothing, even at the old address. */
static void allocate_in_loop(void)
{
	void *scratch = NULL;

	for (int i = 0; i <= STEPS; i++) {
		scratch = scratch ? scratch : data_allocate(size);
		host[0] += argument_is("fixed");
		data_upload(scratch, host, size);
		data_use(scratch);
		data_wait();
		if (i == STEPS || !argument_is("fixed")) {
			data_free(scratch);
			scratch = NULL;
		}
	}
}

/* Here the cost is in the calls, and not in the first use of new pages. */
static void temporaries(void)
{
	void *kept[16] = { 0 };

	for (size_t i = 0; i < 1250 * (size >> 20); i++)
		for (size_t j = 0; j < sizeof(kept) / sizeof(*kept); j++) {
			if (kept[j] && argument_is("fixed"))
				continue;
			if (kept[j])
				data_free(kept[j]);
			kept[j] = data_allocate(1024 * (j + 1));
		}
	data_use(kept[0]);
	data_wait();
}

static void pageable_transfer(void)
{
	unsigned *data = argument_is("fixed") ? data_allocate_pinned(size) : host;

	for (unsigned i = 0; i < STEPS; i++) {
		data[0] = i;
		data_upload(memory, data, size);
		data_wait();
	}
}

static bool run_if_among(const struct scenario *scenarios, int argc, char **argv)
{
	const struct scenario *each = scenarios;

	while (each->name && strcmp(each->name, argv[1]) != 0)
		each++;
	return each->name && !run_scenario(scenarios, argc, argv);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "round-trip", round_trip },
		{ "repeated-upload", repeated_upload },
		{ "rebuild", rebuild },
		{ "kernel-objects", kernel_objects },
		{ "allocate-in-loop", allocate_in_loop },
		{ "temporaries", temporaries },
		{ "pageable-transfer", pageable_transfer },
		{ 0 },
	};
	const char *megabytes = getenv("TEST_DATA_MIB");

	REQUIRE(argc >= 2);
	data_open();
	if (run_if_among(own_scenarios, argc, argv))
		return 0;
	size *= megabytes ? strtoul(megabytes, NULL, 10) : 1;
	host = distinctive_data(size);
	memory = data_allocate(size);
	data_upload(memory, host, size);
	data_use(memory);
	data_change(memory);
	data_wait();
	thapi_range_push("all");

	uint64_t start = clock_monotonic_ns();

	run_scenario(scenarios, argc, argv);
	printf("%llu\n", (unsigned long long)(clock_monotonic_ns() - start));
	thapi_range_pop();
	return 0;
}
