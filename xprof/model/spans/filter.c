/* --kernels, --transfers and their kin, on the events of a kept trace. */
#include "xprof/base/index.h"
#include "xprof/store/run/names.h"
#include "xprof/store/trace/trace.h"

static enum command_kind kind_of(const struct event *event)
{
	size_t count = event->type->fields.count;

	switch (event->type->role) {
	case ROLE_TRAFFIC:
		return COMMAND_TRANSFER;
	case ROLE_SUBMIT:
		return count > SUBMIT_KIND ? event_number(event, SUBMIT_KIND) : COMMAND_OTHER;
	case ROLE_COMMAND:
		if (count > COMMAND_KIND)
			return event_number(event, COMMAND_KIND);
		if (event_number(event, COMMAND_HAS_SHAPE))
			return COMMAND_KERNEL;
		return event_number(event, COMMAND_BYTES) ? COMMAND_TRANSFER : COMMAND_OTHER;
	default:
		return COMMAND_OTHER;
	}
}

static bool keeps_kernel(struct scope *filter, const char *stored)
{
	struct verdict {
		bool is_known, is_kept;
	};
	static struct index verdicts = { .value_size = sizeof(struct verdict) };
	struct verdict *verdict =
		index_get(&verdicts, &(struct index_key){ { (uintptr_t)filter }, stored });

	if (!verdict->is_known)
		*verdict = (struct verdict){ true,
					     scope_keeps_kernel(filter, name_for_report(stored)) };
	return verdict->is_kept;
}

bool trace_filter_keeps(struct scope *filter, const struct event *event)
{
	enum command_kind kind = kind_of(event);
	size_t direction =
		event->type->role == ROLE_COMMAND ? COMMAND_DIRECTION : TRAFFIC_DIRECTION;

	if (kind == COMMAND_TRANSFER)
		return scope_keeps_transfer(filter,
					    event_number(event, direction) % DIRECTION_COUNT,
					    event_number(event, direction + 1));
	return kind != COMMAND_KERNEL || keeps_kernel(filter, event_text(event, FIELD_NAME));
}
