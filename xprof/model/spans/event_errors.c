/* The statuses of failed calls, in the tally from events. */
#include <inttypes.h>
#include <stdio.h>

#include "xprof/model/spans/event_counter.h"
#include "xprof/store/trace/values.h"

enum { FIELD_RESULT = FIELD_FAILED + 1 };

/* The field that the schema calls a status, or else a result that is a number. 0 for neither. */
static size_t status_field(const struct event_type *exit)
{
	size_t found = 0;

	for (size_t i = FIELD_RESULT; i < exit->fields.count; i++) {
		const struct field *field = &exit->fields.items[i];

		if (field->shape != SHAPE_PLAIN ||
		    (field->kind != KIND_SIGNED && field->kind != KIND_UNSIGNED))
			continue;
		if (field->constants && !strcmp(field->constants->name, "status"))
			return i;
		if (!strcmp(field->name, "result"))
			found = i;
	}
	return found;
}

void count_error(struct measure *row, const struct event *exit, uint64_t ticks)
{
	size_t place = status_field(exit->type);
	const char *name = NULL_STATUS_NAME;
	char number[24];

	if (place) {
		const struct field *field = &exit->type->fields.items[place];
		int64_t status = field->kind == KIND_SIGNED
					 ? signed_at(event_value(exit, place).data, field->size)
					 : (int64_t)event_number(exit, place);
		const struct constant *constant = constant_find(field->constants, status);

		snprintf(number, sizeof(number), "%" PRId64, status);
		name = constant ? constant->name : number;
	}
	errors_add(&row->errors, (struct error){ name, 1, ticks });
}
