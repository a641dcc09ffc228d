/* Explanations of scripted runs, whose answers are known exactly. A tick is a nanosecond, and the
 * scripts' times are microseconds. */
#include <stdlib.h>

#include "unit_tests/unit.h"
#include "xprof/model/explain/explainer.h"

#define US UINT64_C(1000)
#define ORIGIN UINT64_C(1000000000)
#define USUAL_WINDOW 0

enum function { LAUNCH, FINISH, READ, BUILD, ALLOCATE, QUERY, POLL, FUNCTIONS };

static const char *const function_names[FUNCTIONS] = {
	"clEnqueueNDRangeKernel", "clFinish",	       "clEnqueueReadBuffer", "clBuildProgram",
	"clCreateBuffer",	  "clGetPlatformInfo", "clGetEventInfo",
};

struct timed_span {
	uint64_t given; /* when the trace has it */
	size_t number;
	struct span span;
};

static struct event_type *functions[FUNCTIONS];
static unsigned char known_roles[FUNCTIONS];
static const struct span_thread threads[2] = { { 0, 1, 7, 7, 1 }, { 1, 2, 7, 8, 1 } };
static ARRAY(struct timed_span) script;
static int thread, queue, device; /* of what is scripted next */
static uint64_t recorded_us;	  /* if the toggle is used */

static uint64_t ticks(uint64_t us)
{
	return ORIGIN + us * US;
}

static void add(uint64_t given, struct span span)
{
	struct timed_span timed = { given, script.count, span };

	timed.span.thread = &threads[thread];
	timed.span.pid = 7;
	timed.span.backend = "cl";
	ARRAY_APPEND(script, timed);
}

static void add_pair(struct span span, uint64_t start, uint64_t end)
{
	span.start = span.end = ticks(start);
	span.state = SPAN_OPENING;
	add(start, span);
	span.end = ticks(end);
	span.state = SPAN_WHOLE;
	add(end, span);
}

static void call(enum function function, uint64_t start, uint64_t end)
{
	functions[function] = functions[function] ?: allocate(sizeof(struct event_type));
	functions[function]->index = function;
	add_pair((struct span){ .kind = SPAN_CALL,
				.name = function_names[function],
				.call = { .function = functions[function],
					  .known_roles = known_roles } },
		 start, end);
}

static void range(const char *name, uint64_t start, uint64_t end)
{
	add_pair((struct span){ .kind = SPAN_RANGE, .name = name }, start, end);
}

/* A kernel, or with bytes a transfer. The tracer learns of it at `given`. */
static void command(const char *name, uint64_t bytes, uint64_t submit, uint64_t start, uint64_t end,
		    uint64_t given)
{
	add(submit, (struct span){ .kind = SPAN_SUBMISSION });
	add(given, (struct span){ .kind = SPAN_COMMAND,
				  .name = name,
				  .bytes = bytes,
				  .start = ticks(start),
				  .end = ticks(end),
				  .command = { .call_start = ticks(submit),
					       .kind = bytes ? COMMAND_TRANSFER : COMMAND_KERNEL,
					       .device_name = "device",
					       .subdevice = device,
					       .queue = queue,
					       .learnt_by = &threads[thread],
					       .busy_ns = (end - start) * US } });
}

/* Its call takes 2. */
static void launch(const char *name, uint64_t submit, uint64_t start, uint64_t end)
{
	call(LAUNCH, submit, submit + 2);
	command(name, 0, submit, start, end, end);
}

static int by_time(const void *left, const void *right)
{
	const struct timed_span *a = left;
	const struct timed_span *b = right;

	return COMPARE(a->given, b->given) ?: COMPARE(a->number, b->number);
}

static const struct explanation *explain_again(uint64_t wall_us, size_t window)
{
	struct run run = { .description.device_timing = true,
			   .stacks = allocate(sizeof(struct stacks)),
			   .seen_ns = ticks(wall_us),
			   .wall_ns = wall_us * US,
			   .recorded_ns = (recorded_us ?: wall_us) * US };
	struct trace trace = { .run = &run,
			       .schema.events.count = FUNCTIONS,
			       .clock = { { ORIGIN, ORIGIN }, 0, 1 } };
	struct explainer *explainer = explainer_create();
	size_t count;

	if (window)
		explainer_set_window(explainer, window);

	const struct span_consumer *consumer = explainer_begin_rank(explainer, &trace, &count);

	ARRAY_SORT(script, by_time);
	FOR_EACH (each, script)
		consumer->take(consumer->state, &each->span);

	struct rank_explanation rank = explainer_end_rank(explainer, &run);

	explainer_add_rank(explainer, &rank);

	const struct explanation *made = explainer_finish(explainer, NULL);
	uint64_t savings = 0;

	FOR_EACH (use, made->devices)
		assert_int_equal(use->busy + device_idle_time(use), run.recorded_ns);
	FOR_EACH (finding, made->findings)
		savings += finding->saving;
	assert_int_equal(made->path_time, run.recorded_ns);
	assert_true(savings <= made->path_time);
	return made;
}

static void forget_script(void)
{
	script.count = recorded_us = thread = queue = device = 0;
}

static const struct explanation *result;

static void explain(uint64_t wall_us)
{
	result = explain_again(wall_us, USUAL_WINDOW);
	forget_script();
}

static struct path_part part(const char *name)
{
	FOR_EACH (each, result->parts)
		if (!strcmp(each->name, name))
			return *each;
	return (struct path_part){ 0 };
}

static uint64_t saving(const char *rule)
{
	uint64_t sum = 0;

	FOR_EACH (finding, result->findings)
		sum += strcmp(finding->rule, rule) ? 0 : finding->saving;
	return sum;
}

#define assert_us(ns, us) assert_int_equal(ns, (uint64_t)(int)(us)*US)

TEST(each_idle_instant_has_one_cause)
{
	call(BUILD, 100, 400);
	call(ALLOCATE, 400, 440);
	call(QUERY, 450, 455);
	launch("k", 500, 700, 800);
	call(FINISH, 510, 810);
	explain(1000);
	assert_us(result->total.busy, 100);
	assert_us(result->total.idle[IDLE_HOST], 155);
	assert_us(result->total.idle[IDLE_COMPILE], 300);
	assert_us(result->total.idle[IDLE_ALLOCATE], 40);
	assert_us(result->total.idle[IDLE_OTHER_CALLS], 5);
	assert_us(result->total.idle[IDLE_QUEUED], 200);
	assert_us(result->total.idle[IDLE_AFTER_LAST], 200);
	assert_us(result->gaps.items[0].time, 700);
	assert_string_equal(result->gaps.items[0].name, "clBuildProgram");
	assert_us(part("k (queued)").time, 198);
	assert_us(part("clFinish").time, 10);
	assert_us(saving("compile"), 300);
}

TEST(idle_time_goes_by_the_thread_that_submits_next)
{
	call(BUILD, 0, 900);
	thread = 1;
	range("prepare", 0, 1000);
	launch("k", 1000, 1002, 2000);
	call(FINISH, 1002, 2000);
	explain(2000);
	assert_us(result->total.idle[IDLE_HOST], 1000);
	assert_us(result->total.idle[IDLE_COMPILE], 0);
}

TEST(each_device_has_the_whole_time)
{
	launch("a", 0, 2, 1000);
	device = queue = 1;
	launch("b", 100, 102, 400);
	call(FINISH, 102, 1000);
	explain(1000);
	assert_int_equal(result->devices.count, 2);
	assert_us(result->total.busy, 998 + 298);
	assert_us(result->total.idle[IDLE_AFTER_LAST], 600);
	assert_us(part("a").time, 998);
	assert_us(part("b").hidden, 298);
}

TEST(host_work_behind_a_kernel_is_hidden)
{
	launch("k", 0, 2, 10000);
	range("log", 10, 6000);
	call(BUILD, 6000, 9000);
	call(FINISH, 9000, 10000);
	explain(10000);
	assert_us(part("k").time, 9998);
	assert_us(part("log").hidden, 5990);
	assert_int_equal(result->findings.count, 0);
}

TEST(a_saving_ends_where_hidden_work_takes_over)
{
	launch("k", 0, 2, 7000);
	call(BUILD, 2, 10000);
	call(FINISH, 10000, 10001);
	explain(10001);
	assert_us(part("clBuildProgram").time, 9998);
	assert_us(part("k").hidden, 6998);
	assert_us(saving("compile"), 3001);
}

TEST(the_path_follows_a_dependency_to_another_queue)
{
	launch("first", 0, 2, 5000);
	queue = 1;
	launch("beside", 2, 4, 1000);
	launch("second", 4, 5001, 8000);
	call(FINISH, 6, 8000);
	explain(8000);
	assert_us(part("first").time, 4998);
	assert_us(part("second").time, 2999);
	assert_us(part("beside").time, 0);
}

TEST(the_path_follows_a_thread_that_is_joined)
{
	call(QUERY, 0, 1);
	range("write", 8010, 9001);
	thread = 1;
	launch("k", 100, 102, 8000);
	call(FINISH, 102, 8000);
	explain(9001);
	assert_us(part("k").time, 7898);
	assert_us(part("write").time, 991);
}

TEST(polling_is_waiting)
{
	call(LAUNCH, 0, 2);
	for (uint64_t at = 100; at <= 10000; at += 100)
		call(POLL, at, at + 1);
	command("k", 0, 0, 2, 9950, 10001);
	explain(10001);
	assert_us(part("k").time, 9948);
	assert_int_equal(result->findings.count, 0);
}

TEST(a_command_that_is_held_back_until_the_wait_is_not_late)
{
	launch("k", 0, 8010, 10000);
	range("work", 2, 8000);
	call(FINISH, 8000, 10000);
	explain(10000);
	assert_us(result->total.idle[IDLE_QUEUED], 8010);
	assert_us(part("work").time, 7998);
	assert_us(saving("warm-up"), 0);
	assert_us(saving("host-gap"), 7998);
}

TEST(a_first_launch_that_starts_late_or_runs_long)
{
	launch("late", 0, 50002, 50100);
	launch("long", 2, 50100, 70100);
	for (uint64_t i = 0; i < 3; i++)
		launch("long", 4 + 2 * i, 70100 + 1000 * i, 71100 + 1000 * i);
	call(FINISH, 10, 73100);
	explain(73100);
	assert_us(saving("warm-up"), 50000 + 19000);
	assert_string_equal(result->findings.items[0].subject, "late");
}

/* Each round: a launch, 8 until it starts, 100 of kernel, 10 until the wait returns, and the host.
 */
static uint64_t rounds(int count, uint64_t host, bool reads)
{
	uint64_t at = 0;

	for (int i = 0; i < count; i++, at += 120 + host) {
		launch("k", at, at + 10, at + 110);
		call(reads ? READ : FINISH, at + 2, at + 120);
		if (reads)
			command("read", 1 << 20, at + 2, at + 110, at + 115, at + 120);
		range("think", at + 120, at + 120 + host);
	}
	return at;
}

TEST(time_that_two_rules_could_claim_goes_to_the_higher)
{
	explain(rounds(100, 300, false));
	assert_us(saving("wait-each-launch"), 99 * (10 + 100 + 8));
	assert_us(saving("host-gap"), 99 * 200 + 300);
	assert_string_equal(result->findings.items[0].subject, "think");
}

TEST(a_wait_for_a_result_is_needed)
{
	explain(rounds(100, 300, true));
	assert_us(saving("wait-each-launch"), 0);
	assert_us(saving("host-gap"), 100 * 300);
}

TEST(less_than_two_percent_is_no_finding)
{
	for (uint64_t build = 199; build <= 200; build++) {
		call(BUILD, 0, build);
		launch("k", build, build + 2, 10000);
		call(FINISH, build + 2, 10000);
		explain(10000);
		assert_int_equal(result->findings.count, build == 200);
	}
}

TEST(small_transfers_save_all_but_their_bytes)
{
	for (uint64_t at = 0; at < 2000; at += 20) {
		call(READ, at, at + 20);
		command("read", 10000, at, at + 10, at + 12, at + 20);
	}
	explain(2000);
	assert_us(saving("small-transfers"), 100 * 19);
}

TEST(kernels_are_tiny_if_their_launches_cost_more)
{
	for (uint64_t length = 1; length <= 50; length += 49) {
		uint64_t end = 0;

		for (uint64_t at = 0; at < 3000; at += 3) {
			uint64_t start = end > at + 4 ? end : at + 4;

			launch("k", at, start, end = start + length);
		}
		call(FINISH, 3000, end);
		explain(end);
		assert_true(length == 1 ? saving("tiny-kernels") > 2900 * US
					: !result->findings.count);
	}
}

TEST(time_without_recording_is_left_out)
{
	for (uint64_t at = 1000; at < 20000; at += 10000) {
		add_pair((struct span){ .kind = SPAN_RECORDING }, at, at + 1000);
		launch("k", at + 300, at + 302, at + 900);
		call(FINISH, at + 302, at + 900);
	}
	recorded_us = 2000;
	explain(30000);
	assert_us(result->total.busy, 2 * 598);
	assert_us(result->total.idle[IDLE_HOST], 300 + 100 + 300);
	assert_us(result->total.idle[IDLE_AFTER_LAST], 100);
}

TEST(hashing_is_charged_to_nobody)
{
	launch("k", 0, 2, 1000);
	call(FINISH, 2, 1000);
	add(9000, (struct span){ .kind = SPAN_HASH, .start = ticks(1000), .end = ticks(9000) });
	launch("k", 9000, 9002, 10000);
	call(FINISH, 9002, 10000);
	explain(10000);
	assert_us(result->total.idle[IDLE_HASHING], 8000);
	assert_us(result->total.idle[IDLE_HOST], 0);
	assert_us(part("(hashing)").time, 8000);
	assert_int_equal(result->findings.count, 0);
}

#define RANDOM_US 200000

/* What the thread and the device do in each microsecond. */
static unsigned char causes[RANDOM_US], device_states[RANDOM_US];

enum { NOTHING, HAS_QUEUED, RUNS };

/* Launches on two queues, waits and other work. Returns the end of the last command. */
static uint64_t random_program(void)
{
	static const enum function others[] = { BUILD, ALLOCATE, QUERY };
	static const enum idle_cause their_causes[] = { IDLE_COMPILE, IDLE_ALLOCATE,
							IDLE_OTHER_CALLS };
	uint64_t ends[2] = { 0 };

	memset(causes, IDLE_HOST, sizeof(causes));
	memset(device_states, NOTHING, sizeof(device_states));
	for (uint64_t at = 0, end; at < RANDOM_US - 5000; at = end + lrand48() % 40) {
		long choice = lrand48() % 8;

		queue = (int)(lrand48() % 2);
		end = at + 2;
		if (choice < 3) {
			call(others[choice], at, end += lrand48() % 30);
			memset(causes + at, their_causes[choice], end - at);
		} else if (choice < 5) {
			call(FINISH, at, end += ends[queue] > at ? ends[queue] - at : 0);
			memset(causes + at, IDLE_OTHER_CALLS, end - at);
		} else {
			uint64_t start = (ends[queue] > end ? ends[queue] : end) + lrand48() % 10;

			ends[queue] = start + 1 + lrand48() % 100;
			launch(queue ? "a" : "b", at, start, ends[queue]);
			memset(device_states + start, RUNS, ends[queue] - start);
			for (uint64_t us = at; us < start; us++)
				device_states[us] = device_states[us] ?: HAS_QUEUED;
		}
	}
	return ends[0] > ends[1] ? ends[0] : ends[1];
}

TEST(random_programs_agree_with_a_count_of_instants_in_any_window)
{
	for (long seed = 0; seed < 5; seed++) {
		struct device_use counted = { 0 };

		srand48(seed);

		uint64_t last_end = random_program();

		for (uint64_t us = 0; us < RANDOM_US; us++)
			if (device_states[us] == RUNS)
				counted.busy += US;
			else
				counted.idle[device_states[us] ? IDLE_QUEUED
					     : us >= last_end  ? IDLE_AFTER_LAST
							       : causes[us]] += US;
		result = explain_again(RANDOM_US, USUAL_WINDOW);

		uint64_t on_path = part("a").time;

		for (size_t window = 256; window <= 1 << 12; window *= 4) {
			result = explain_again(RANDOM_US, window);
			assert_int_equal(result->total.busy, counted.busy);
			assert_memory_equal(result->total.idle, counted.idle, sizeof(counted.idle));
			assert_in_range(part("a").time, on_path - on_path / 100,
					on_path + on_path / 100);
		}
		forget_script();
	}
}

TEST(a_command_that_is_learnt_after_its_window_still_counts)
{
	call(LAUNCH, 0, 2);
	command("early", 0, 0, 2, 502, 9000);
	for (uint64_t at = 10; at < 8000; at += 10)
		call(QUERY, at, at + 1);
	launch("k", 8000, 8002, 9000);
	call(FINISH, 8002, 9000);
	result = explain_again(9000, 64);
	forget_script();
	assert_in_range(result->total.busy, 1497 * US, 1498 * US);
}

TEST(a_backlog_that_is_longer_than_the_window_is_on_the_path)
{
	for (uint64_t i = 0; i < 20000; i++)
		launch("k", 3 * i, 4 + 100 * i, 104 + 100 * i);
	call(FINISH, 60000, 2000004);
	result = explain_again(2000004, 8192);
	forget_script();
	assert_us(result->total.busy, 2000000);
	assert_true(part("k").time > 1990000 * US);
	assert_int_equal(result->findings.count, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_idle_instant_has_one_cause),
		cmocka_unit_test(idle_time_goes_by_the_thread_that_submits_next),
		cmocka_unit_test(each_device_has_the_whole_time),
		cmocka_unit_test(host_work_behind_a_kernel_is_hidden),
		cmocka_unit_test(a_saving_ends_where_hidden_work_takes_over),
		cmocka_unit_test(the_path_follows_a_dependency_to_another_queue),
		cmocka_unit_test(the_path_follows_a_thread_that_is_joined),
		cmocka_unit_test(polling_is_waiting),
		cmocka_unit_test(a_command_that_is_held_back_until_the_wait_is_not_late),
		cmocka_unit_test(a_first_launch_that_starts_late_or_runs_long),
		cmocka_unit_test(time_that_two_rules_could_claim_goes_to_the_higher),
		cmocka_unit_test(a_wait_for_a_result_is_needed),
		cmocka_unit_test(less_than_two_percent_is_no_finding),
		cmocka_unit_test(small_transfers_save_all_but_their_bytes),
		cmocka_unit_test(kernels_are_tiny_if_their_launches_cost_more),
		cmocka_unit_test(time_without_recording_is_left_out),
		cmocka_unit_test(hashing_is_charged_to_nobody),
		cmocka_unit_test(random_programs_agree_with_a_count_of_instants_in_any_window),
		cmocka_unit_test(a_command_that_is_learnt_after_its_window_still_counts),
		cmocka_unit_test(a_backlog_that_is_longer_than_the_window_is_on_the_path),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
