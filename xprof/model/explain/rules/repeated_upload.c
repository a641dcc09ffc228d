/* The device is sent what it already holds. The claims are made in contents.c. */
#include "xprof/base/display.h"
#include "xprof/model/explain/contents.h"

static const char *describe(const struct waste *waste)
{
	return format_text("%s by %s sent %s that the device already held there%s",
			   display_count(waste->count, "upload", "uploads"), waste_subjects(waste),
			   display_bytes((double)waste->bytes), contents_doubt(waste));
}

const struct rule repeated_upload_rule = {
	.name = "repeated-upload",
	.fix = "Send it once, before the loop, and again only when it has changed.",
	.describe = describe,
};
