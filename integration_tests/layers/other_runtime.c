/* Plays an OpenMP runtime that reports what LLVM 19 does not. The numbers are the standard's. */
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

#include "integration_tests/helpers/check.h"

enum { BEGIN = 1, END, BOTH };
enum { HOST = 2 };

static void *callbacks[64];

static int set_callback(int which, void *callback)
{
	callbacks[which] = callback;
	return 5;
}

static void *look_up(const char *name)
{
	return strcmp(name, "ompt_set_callback") ? NULL : (void *)set_callback;
}

static void region(int kind, int endpoint)
{
	((void (*)(int, int, int, void *, void *, void *, void *))callbacks[33])(
		kind, endpoint, 0, NULL, NULL, NULL, NULL);
}

static void copy(int kind, int endpoint, int from, int to, size_t bytes)
{
	static char data[64];

	((void (*)(int, void *, void *, void *, int, void *, int, void *, int, size_t,
		   void *))callbacks[34])(endpoint, NULL, NULL, NULL, kind, data, from, data, to,
					  bytes, NULL);
}

int main(void)
{
	struct tool {
		int (*initialize)(void *(*)(const char *), int, uint64_t *);
		void *finalize;
		uint64_t data;
	};
	struct tool *(*start)(unsigned, const char *) = dlsym(RTLD_DEFAULT, "ompt_start_tool");
	struct tool *tool = start(202011, "other");

	REQUIRE(tool->initialize(look_up, HOST, &tool->data));
	for (int device = 0; device < HOST; device++)
		((void (*)(int, const char *, void *, void *, void *))callbacks[12])(
			device, NULL, NULL, NULL, NULL);

	region(12, BEGIN); /* update_nowait */
	copy(18, BOTH, HOST, 0, 1);
	copy(19, BOTH, 0, HOST, 2);
	copy(3, BOTH, 0, 1, 4);
	copy(7, BOTH, HOST, 0, 8);   /* of a later OpenMP */
	copy(2, END, HOST, 0, 16);   /* never begun */
	copy(2, BEGIN, HOST, 0, 32); /* never ended */
	region(12, END);
	region(9, BOTH); /* nowait */

	for (int depth = 0; depth < 200; depth++)
		region(1, depth < 100 ? BEGIN : END);
	return 0;
}
