/* What a library would publish. It prints whether anyone listened, and a point's id. */
#include <inttypes.h>
#include <thapi.h>
#include <thapi_subscriber.h>

#include "integration_tests/helpers/check.h"

int main(void)
{
	char name[] = "factor";
	struct thapi_stream *stream = thapi_stream_open("solver");
	struct thapi_point *factor = thapi_point_make(name, "lu.c", 12, 3);
	struct thapi_point *pivot = thapi_point_make("pivot", "lu.c", 20, 1);
	int swapped = thapi_type_register(stream, "swapped");
	const struct thapi_value arguments[] = {
		{ "row", "int", THAPI_SIGNED, { .integer = -7 } },
		{ "scale", "double", THAPI_REAL, { .real = 0.25 } },
		{ "how", "const char *", THAPI_TEXT, { .text = "partial" } },
	};

	printf("%d %" PRIx64 "\n", thapi_anyone_listens(stream, THAPI_EVENT_BEGIN),
	       factor ? factor->id : 0);
	thapi_point_set(factor, "owner", "nobody");
	thapi_point_set(factor, "size", "large");
	thapi_point_set(factor, "owner", "lu");
	thapi_range_push("solve");
	for (int i = 0; i < 2; i++) {
		uint64_t id = thapi_publish(stream, THAPI_EVENT_BEGIN, factor, 0, 0, NULL, 0);

		thapi_publish(stream, swapped, pivot, 0, id, arguments, 3);
		thapi_publish(stream, THAPI_EVENT_END, factor, id, 0, NULL, 0);
	}
	thapi_print(swapped);
	thapi_range_pop();
	if (!stream)
		return factor || thapi_intern(name) != name || swapped != THAPI_INVALID;
	REQUIRE(stream == thapi_stream_open("solver") && stream != thapi_stream_open("other"));
	if (!factor)
		return 1;
	REQUIRE(factor == thapi_point_make("factor", "lu.c", 12, 3));
	REQUIRE(factor->id != thapi_point_make("factor", "lu.c", 12, 4)->id);
	REQUIRE(thapi_intern(name) == thapi_intern("factor") && thapi_intern(name) != name);
	REQUIRE(!thapi_point_get(factor, "absent"));
	EXPECT(thapi_point_instances(factor), 2);
	EXPECT(thapi_type_register(stream, "swapped"), THAPI_EVENT_FIRST_OWN);
	EXPECT(thapi_publish(stream, swapped + 1, pivot, 0, 0, NULL, 0), 0);
	EXPECT(thapi_publish(thapi_stream_open("device"), THAPI_EVENT_MARK, pivot, 0, 0, NULL, 0),
	       0);
	return 0;
}
