/* Subscribing and unsubscribing, from threads and from callbacks. The run needs some subscriber. */
#include <errno.h>
#include <pthread.h>
#include <thapi.h>
#include <thapi_subscriber.h>

#include "integration_tests/helpers/scenario.h"
#include "integration_tests/opencl/setup.h"

#if !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
#include "benchmarks/allocations.h"
#else
static const long allocations;
#endif

#define THREADS 4
#define ROUNDS 5000

static cl_platform_id platform;
static struct thapi_stream *calls;

static void count(const struct thapi_event *event, void *counter)
{
	(void)event;
	errno = EDOM;
	__atomic_fetch_add((long *)counter, 1, __ATOMIC_RELAXED);
}

static void registering(void)
{
	long counters[32] = { 0 };

	CHECK(thapi_subscribe(calls, THAPI_EVENT_BEGIN, count, counters));
	EXPECT(thapi_subscribe(calls, THAPI_EVENT_BEGIN, count, counters), THAPI_DUPLICATE);
	CHECK(thapi_subscribe(calls, THAPI_EVENT_END, count, counters + 1));
	errno = 0;
	query(platform, 1);
	EXPECT(errno, 0);
	CHECK(thapi_unsubscribe(calls, THAPI_EVENT_BEGIN, count, counters));
	EXPECT(thapi_unsubscribe(calls, THAPI_EVENT_BEGIN, count, counters), THAPI_NOT_FOUND);
	query(platform, 10);
	CHECK(thapi_subscribe(calls, THAPI_EVENT_BEGIN, count, counters));
	query(platform, 100);
	EXPECT(counters[0], 101);
	EXPECT(counters[1], 111);
	EXPECT(thapi_subscribe(calls, 64, count, NULL), THAPI_INVALID);
	EXPECT(thapi_subscribe(NULL, THAPI_EVENT_END, count, NULL), THAPI_INVALID);
	/* With the plugin's, that makes 32. */
	for (int i = 3; i < 32; i++)
		CHECK(thapi_subscribe(calls, THAPI_EVENT_MARK, count, counters + i));
	EXPECT(thapi_subscribe(calls, THAPI_EVENT_MARK, count, counters), THAPI_FULL);
	expect_calls("clGetPlatformInfo", 111);
}

/* It comes back in a later place, and must still be called only once for the event. */
static void move_on(const struct thapi_event *event, void *counter)
{
	static long filler;

	count(event, counter);
	query(platform, 1);
	thapi_mark("from a callback");
	CHECK(thapi_unsubscribe(event->stream, event->type, move_on, counter));
	thapi_subscribe(event->stream, THAPI_EVENT_MARK, count, &filler);
	CHECK(thapi_subscribe(event->stream, event->type, move_on, counter));
}

static void from_callback(void)
{
	static long ends;
	static long marks;
	static long hole;

	CHECK(thapi_subscribe(calls, THAPI_EVENT_END, move_on, &ends));
	CHECK(thapi_subscribe(calls, THAPI_EVENT_END, count, &hole));
	CHECK(thapi_unsubscribe(calls, THAPI_EVENT_END, count, &hole));
	CHECK(thapi_subscribe(thapi_stream_open("annotations"), THAPI_EVENT_MARK, move_on, &marks));
	query(platform, 5);
	thapi_mark("from the program");
	EXPECT(ends, 5);
	EXPECT(marks, 1);
	expect_calls("clGetPlatformInfo", 5);
	expect(".marks.data[\"from a callback\"].call == 6");
}

static __thread long own_ends;
static __thread const void *own_data;

static void count_own(const struct thapi_event *event, void *data)
{
	(void)event;
	own_ends += data == own_data;
}

static void *churn(void *data)
{
	struct opencl cl = open_with_kernel(0);
	struct thapi_stream *own = thapi_stream_open("own");
	struct thapi_point *point = thapi_point_make("point", __FILE__, 1, 1);

	own_data = data;
	for (int i = 0; i < ROUNDS; i++) {
		CHECK(thapi_subscribe(calls, THAPI_EVENT_END, count_own, data));
		query(platform, 1);
		CHECK(thapi_unsubscribe(calls, THAPI_EVENT_END, count_own, data));
		thapi_range_push("round");
		launch(cl.queue, cl.kernel, NULL);
		thapi_range_pop();
		if (i % 50 == 0)
			CHECK(clFinish(cl.queue));
		CHECK(thapi_point_set(point, "parity", i % 2 ? "odd" : "even"));
		thapi_publish(own, THAPI_EVENT_MARK, point, 0, 0, NULL, 0);
	}
	CHECK(clFinish(cl.queue));
	EXPECT(own_ends, ROUNDS);
	return NULL;
}

static void threads(void)
{
	static const char *const streams[] = { "device", "annotations", "own" };
	static long counters[3];
	pthread_t ids[THREADS];
	char tokens[THREADS];

	for (int i = 0; i < 3; i++)
		CHECK(thapi_subscribe(thapi_stream_open(streams[i]), THAPI_EVENT_ANY, count,
				      &counters[i]));
	for (int i = 0; i < THREADS; i++)
		CHECK(pthread_create(&ids[i], NULL, churn, &tokens[i]));
	for (int i = 0; i < THREADS; i++)
		CHECK(pthread_join(ids[i], NULL));
	EXPECT(counters[0], THREADS * ROUNDS);
	EXPECT(counters[1], THREADS * ROUNDS * 2);
	EXPECT(counters[2], THREADS * ROUNDS);
	expect_commands("empty", (long)THREADS * ROUNDS, 0);
	expect(".ranges.data.round.device_time == .device.data.empty.time");
}

static void no_allocation(void)
{
	struct opencl cl = open_with_kernel(0);
	struct thapi_stream *own = thapi_stream_open("own");
	struct thapi_point *point = thapi_point_make("point", __FILE__, 1, 1);
	long before = 0;

	for (int i = 0; i < 1000; i++) {
		before = i == 1 ? allocations : before;
		thapi_range_push("round");
		query(cl.platform, 1);
		thapi_print(i, 0.5, "text");
		REQUIRE(thapi_publish(own, THAPI_EVENT_MARK, point, 0, 0, NULL, 0));
		thapi_range_pop();
	}
	EXPECT(allocations, before);
	expect_calls("clGetPlatformInfo", 1000);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "registering", registering },
		{ "from-callback", from_callback },
		{ "threads", threads },
		{ "no-allocation", no_allocation },
		{ NULL, NULL },
	};

	calls = thapi_stream_open("cl");
	platform = first_platform();
	return run_scenario(scenarios, argc, argv);
}
