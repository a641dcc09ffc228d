/* Data comes to the host and goes back unchanged. */
#include "xprof/base/display.h"
#include "xprof/model/explain/contents.h"

static const char *describe(const struct waste *waste)
{
	return format_text("%s by %s sent %s that had come from a device, unchanged%s",
			   display_count(waste->count, "upload", "uploads"), waste_subjects(waste),
			   display_bytes((double)waste->bytes), contents_doubt(waste));
}

const struct rule round_trip_rule = {
	.name = "round-trip",
	.fix = "Leave the data on the device, or copy it there. If the host only reads it, do not send it back.",
	.begin = contents_begin,
	.describe = describe,
};
