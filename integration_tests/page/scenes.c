/* Runs to make pages of. It is linked with one side of work.h. */
#include <pthread.h>
#include <thapi.h>

#include "integration_tests/work/work.h"

static void step(const char *range, enum work_kernel kernel, int launches)
{
	thapi_range_push(range);
	while (launches--)
		work_launch(kernel);
	work_wait();
	thapi_range_pop();
}

static void little(void)
{
	step("only", PLAIN, 1);
}

/* Something of each kind, and a stretch in which the device idles. */
static void everything(void)
{
	void *memory = work_allocate(1000000);

	work_to_device(1000);
	step("</script><img src=x onerror=alert(1)><!--", SAXPY, 3);
	step("]]>&amp;\"'\033[31m\xff\xe2\x80\xae\xe2\x80\xac", SCALE, 5);
	step("__proto__", PLAIN, argument_is("more") ? 70 : 7);
	thapi_range_push("read input");
	usleep(200000);
	thapi_range_pop();
	for (int round = 0; round < 3; round++)
		thapi_print(round * 1.5);
	step("last", PLAIN, 1);
	work_free(memory);
}

static void *wait_once(void *unused)
{
	static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

	pthread_mutex_lock(&turn);
	work_wait();
	pthread_mutex_unlock(&turn);
	usleep(100000);
	return unused;
}

/* More slices, threads, values and text than a page can hold. JSON needs 6 bytes for each "<". */
static void too_much(void)
{
	pthread_t threads[300];
	char name[250] = { 0 };

	memset(name, '<', sizeof(name) - 1);
	for (int i = 0; i < 5000; i++) {
		for (int digit = 0; digit < 4; digit++)
			name[digit] = (char)('a' + (i >> 4 * digit & 15));
		step(name, PLAIN, 10);
		thapi_print(i);
	}
	for (size_t i = 0; i < sizeof(threads) / sizeof(*threads); i++)
		REQUIRE(!pthread_create(&threads[i], NULL, wait_once, NULL));
	for (size_t i = 0; i < sizeof(threads) / sizeof(*threads); i++)
		pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "little", little },
		{ "everything", everything },
		{ "too-much", too_much },
		{ NULL, NULL },
	};

	work_open();
	return run_scenario(scenarios, argc, argv);
}
