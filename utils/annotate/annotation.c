/* The start of annotations, and the ranges and marks of thapi.h. */
#include "utils/annotate/annotation.h"

#include <errno.h>
#include <string.h>

#include "headers/thapi/tracer.h"
#include "utils/annotate/open_ranges.h"
#include "utils/base/handle_map.h"
#include "utils/sinks/subscribers/plugins.h"

/* It keeps their ids apart from those of the backends' ranges. */
#define OWN_SPANS (1ull << 62)

static const struct domain own_domain = { OWN_ANNOTATIONS, "", 0, 0, false };

bool annotations_have_started;

struct domain domain_named(const char *source, const char *name)
{
	size_t length = strlen(name);

	return (struct domain){ source, name, length,
				handle_map_key_of(name, length) + (uintptr_t)source, false };
}

bool annotations_start_now(void)
{
	int saved_errno = errno;

	if (!session_join())
		return false;
	toggle_prepare();
	plugins_start(NULL);
	__atomic_store_n(&annotations_have_started, true, __ATOMIC_RELEASE);
	errno = saved_errno;
	return true;
}

void annotation_mark(const struct domain *domain, const char *name, size_t length)
{
	const struct label *label =
		toggle_is_on() ? label_for(LABEL_MARK, domain, name, length) : NULL;

	if (!label)
		return;
	row_add(label->row, 0);
	if (session_reports)
		report_mark(label);
}

void thapi_tracer_range_push(const char *name, size_t length)
{
	if (annotations_start())
		range_push(&own_domain, name, length);
}

void thapi_tracer_range_pop(void)
{
	if (annotations_start())
		range_pop(&own_domain);
}

void thapi_tracer_range_start(uint64_t id, const char *name, size_t length)
{
	if (annotations_start())
		span_start(id | OWN_SPANS, &own_domain, name, length);
}

void thapi_tracer_range_end(uint64_t id)
{
	if (annotations_start())
		span_end(id | OWN_SPANS);
}

void thapi_tracer_mark(const char *name, size_t length)
{
	if (annotations_start())
		annotation_mark(&own_domain, name, length);
}
