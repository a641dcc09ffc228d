/* Aligning clocks whose true offsets and drifts are known. */
#include "xprof/model/explain/job/clock_fit.h"

#include <math.h>
#include <stdlib.h>

#include "xprof/base/memory.h"

#include "unit_tests/unit.h"

#define HOSTS 40
#define RUN_NS 10000000000
#define LATENCY_NS 2000

struct message {
	uint32_t from, to;
	int64_t sent, received;
};

struct world {
	struct correction errors[HOSTS];
	struct clock_fit *fit;
	ARRAY(struct message) messages;
	unsigned seed;
};

static int64_t corrected(struct correction by, int64_t time)
{
	return time + (int64_t)(by.offset + by.drift * (double)time);
}

static struct world world_of(uint32_t hosts)
{
	struct world world = { .fit = clock_fit_create(hosts), .seed = hosts };

	for (uint32_t i = 1; i < hosts; i++)
		world.errors[i] =
			(struct correction){ .offset = rand_r(&world.seed) % 100000000 - 5e7,
					     .drift = (rand_r(&world.seed) % 400 - 200) * 1e-6 };
	return world;
}

static void add_message(struct world *world, uint32_t from, uint32_t to, int64_t time)
{
	int64_t arrival = time + LATENCY_NS + rand_r(&world->seed) % 50000;
	struct message message = { from, to, corrected(world->errors[from], time),
				   corrected(world->errors[to], arrival) };

	clock_fit_add_bound(world->fit, from, message.sent, to, message.received);
	ARRAY_APPEND(world->messages, message);
}

static int64_t any_time(struct world *world)
{
	return (int64_t)(rand_r(&world->seed) % 1000000) * (RUN_NS / 1000000);
}

static const struct correction *solve_and_check_order(struct world *world)
{
	const struct correction *found = clock_fit_solve(world->fit, RUN_NS);

	FOR_EACH (message, world->messages)
		assert_true(corrected(found[message->from], message->sent) <=
			    corrected(found[message->to], message->received));
	return found;
}

static double error_at(const struct world *world, const struct correction *found, uint32_t host,
		       int64_t time)
{
	return fabs((double)(corrected(found[host], corrected(world->errors[host], time)) - time));
}

TEST(around_a_ring_no_message_is_early_and_the_uncertainty_holds)
{
	struct world world = world_of(HOSTS);

	for (int i = 0; i < 300 * HOSTS; i++) {
		add_message(&world, i % HOSTS, (i + 1) % HOSTS, any_time(&world));
		add_message(&world, (i + 1) % HOSTS, i % HOSTS, any_time(&world));
	}

	const struct correction *found = solve_and_check_order(&world);

	for (uint32_t host = 1; host < HOSTS; host++) {
		assert_true(found[host].uncertainty < 500000);
		assert_true(error_at(&world, found, host, 0) <= found[host].uncertainty);
		assert_true(error_at(&world, found, host, RUN_NS) <= found[host].uncertainty);
	}
}

TEST(messages_that_go_one_way_around_a_ring_are_not_early)
{
	struct world world = world_of(HOSTS);

	for (int i = 0; i < 300 * HOSTS; i++)
		add_message(&world, i % HOSTS, (i + 1) % HOSTS, any_time(&world));
	solve_and_check_order(&world);
}

TEST(with_one_bound_hints_decide_and_a_few_wrong_ones_do_no_harm)
{
	struct world world = world_of(2);

	for (int64_t i = 0; i < 1000; i++) {
		int64_t time = i * (RUN_NS / 1000);
		int64_t lateness = i % 7 ? LATENCY_NS : 30000000;

		add_message(&world, 1, 0, time);
		clock_fit_add_hint(world.fit, 1, corrected(world.errors[1], time), 0,
				   time + lateness);
	}

	const struct correction *found = solve_and_check_order(&world);

	assert_true(error_at(&world, found, 1, 0) < 10000 &&
		    error_at(&world, found, 1, RUN_NS) < 10000);
	assert_true(isinf(found[1].uncertainty));
}

/* As on a busy machine, where a rank may be held up for milliseconds after a barrier. */
TEST(few_messages_are_not_early_though_all_hints_are_wrong)
{
	for (unsigned seed = 0; seed < 2000; seed++) {
		uint32_t hosts = 3 + seed % 4;
		struct world world = world_of(hosts);

		world.seed = seed;
		for (unsigned i = 0; i < 4 + seed % 23; i++) {
			uint32_t from = rand_r(&world.seed) % hosts;
			uint32_t to = (from + 1 + rand_r(&world.seed) % (hosts - 1)) % hosts;
			int64_t time = any_time(&world);
			int64_t lateness = rand_r(&world.seed) % 20000000;

			add_message(&world, from, to, time);
			clock_fit_add_hint(world.fit, from, corrected(world.errors[from], time), to,
					   corrected(world.errors[to], time + lateness));
		}
		solve_and_check_order(&world);
	}
}

TEST(a_clock_that_breaks_no_bound_is_left_alone)
{
	struct clock_fit *fit = clock_fit_create(3);

	clock_fit_add_bound(fit, 0, 1000, 1, 9000000);

	const struct correction *found = clock_fit_solve(fit, RUN_NS);

	assert_true(found[1].offset == 0 && found[1].drift == 0 && found[2].offset == 0);
	assert_true(isinf(found[2].uncertainty));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(around_a_ring_no_message_is_early_and_the_uncertainty_holds),
		cmocka_unit_test(messages_that_go_one_way_around_a_ring_are_not_early),
		cmocka_unit_test(with_one_bound_hints_decide_and_a_few_wrong_ones_do_no_harm),
		cmocka_unit_test(few_messages_are_not_early_though_all_hints_are_wrong),
		cmocka_unit_test(a_clock_that_breaks_no_bound_is_left_alone),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
