/* Plays the wrappers behind the stubs of shapes.h, and checks what reaches them. */
#include <pthread.h>
#include <unwind.h>

#include "integration_tests/generator/stubs/shapes.h"
#include "integration_tests/helpers/check.h"
#include "utils/intercept/leaving.h"
#include "utils/intercept/stub.h"

enum { FLOATS, LARGE, NARROW, PAIR, SHORT, FUNCTIONS };

struct binding shapes_linked[FUNCTIONS];
struct binding shapes_bound[FUNCTIONS][BOUND_WRAPPERS];
extern const char shapes_bound_entries[FUNCTIONS][BOUND_WRAPPERS][BOUND_ENTRY_SIZE];

static const struct binding *volatile seen;
static int unwound_stubs;

int leaving_unwinds_call(int version, int actions)
{
	unwound_stubs += version && actions & _UA_CLEANUP_PHASE;
	return _URC_CONTINUE_UNWIND;
}

int leaving_unwinds_callback(int version, int actions)
{
	return leaving_unwinds_call(version, actions);
}

CALLED_BY_STUB int wrap_shapeNarrow(signed char a, unsigned short b, int c, long d, long e, long f,
				    short g, long h, long i, long j, long k, long l, signed char m,
				    const struct stub_frame *stub)
{
	seen = stub->binding;
	REQUIRE((uintptr_t)__builtin_frame_address(0) % 16 == 0);
	REQUIRE(a == -1 && b == 65535 && c == -3 && d == 4 && e == 5 && f == 6 && g == -7);
	REQUIRE(h == 8 && i == 9 && j == 10 && k == 11 && l == 12);
	if (!m)
		pthread_exit(NULL);
	return m;
}

CALLED_BY_STUB long wrap_shapeShort(int a, long b, const struct stub_frame *stub)
{
	seen = stub->binding;
	return a - b;
}

CALLED_BY_STUB double wrap_shapeFloats(double a, double b, double c, double d, double e, double f,
				       double g, double h, float i, long j, double k)
{
	seen = STUB_FRAME()->binding;
	REQUIRE(a == 1 && b == 2 && c == 3 && d == 4 && e == 5 && f == 6 && g == 7 && h == 8);
	REQUIRE(i == 9.5 && j == 10);
	return k;
}

CALLED_BY_STUB long wrap_shapePair(long a, long b, long c, long d, long e, struct pair f,
				   struct pair g, long h)
{
	seen = STUB_FRAME()->binding;
	REQUIRE((uintptr_t)__builtin_frame_address(0) % 16 == 0);
	REQUIRE(a == 1 && b == 2 && c == 3 && d == 4 && e == 5);
	REQUIRE(f.low == 6 && f.high == 7 && g.low == 8 && g.high == 9);
	return h;
}

CALLED_BY_STUB struct point wrap_shapeLarge(long a, long b, long c, long d, long e, long f,
					    struct handle g, struct point h)
{
	seen = STUB_FRAME()->binding;
	REQUIRE(a == 1 && b == 2 && c == 3 && d == 4 && e == 5 && f == 6);
	REQUIRE(g.bytes[0] == 7 && g.bytes[63] == 8);
	return (struct point){ h.z, h.y, h.x };
}

/* Through the export, and through an entry that a look-up would hand out. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `call` is a list of arguments */
#define EXPECT_BOTH_WAYS(function, number, call, expected)        \
	EXPECT(function call, expected);                          \
	REQUIRE(seen == &shapes_linked[number]);                  \
	entry = shapes_bound_entries[number][BOUND_WRAPPERS - 1]; \
	EXPECT(((__typeof__(&(function)))entry)call, expected);   \
	REQUIRE(seen == &shapes_bound[number][BOUND_WRAPPERS - 1])
/* NOLINTEND(bugprone-macro-parentheses) */

static void *end_inside_a_call(void *unused)
{
	shapeNarrow(-1, 65535, -3, 4, 5, 6, -7, 8, 9, 10, 11, 12, 0);
	return unused;
}

int main(void)
{
	const struct handle handle = { { 7, [63] = 8 } };
	const struct pair pairs[] = { { 6, 7 }, { 8, 9 } };
	const struct point point = { 9, 10, 11 };
	const void *volatile entry;
	pthread_t thread;

	EXPECT_BOTH_WAYS(shapeNarrow, NARROW, (-1, 65535, -3, 4, 5, 6, -7, 8, 9, 10, 11, 12, -13),
			 -13);
	EXPECT_BOTH_WAYS(shapeShort, SHORT, (7, 2), 5);
	EXPECT_BOTH_WAYS(shapeFloats, FLOATS, (1, 2, 3, 4, 5, 6, 7, 8, 9.5f, 10, 11), 11);
	EXPECT_BOTH_WAYS(shapePair, PAIR, (1, 2, 3, 4, 5, pairs[0], pairs[1], 10), 10);
	EXPECT_BOTH_WAYS(shapeLarge, LARGE, (1, 2, 3, 4, 5, 6, handle, point).z, 9);

	CHECK(pthread_create(&thread, NULL, end_inside_a_call, NULL));
	CHECK(pthread_join(thread, NULL));
	EXPECT(unwound_stubs, 1);
	return 0;
}
