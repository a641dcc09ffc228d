#include "xprof/store/run/errors.h"

#include <string.h>

void errors_add(error_list *errors, struct error error)
{
	size_t place = 0;

	while (place < errors->count && strcmp(errors->items[place].name, error.name) < 0)
		place++;
	if (place < errors->count && !strcmp(errors->items[place].name, error.name)) {
		errors->items[place].calls += error.calls;
		errors->items[place].time += error.time;
		return;
	}
	error.name = keep_text(error.name);
	ARRAY_APPEND(*errors, error);
	memmove(errors->items + place + 1, errors->items + place,
		(errors->count - 1 - place) * sizeof(error));
	errors->items[place] = error;
}

uint64_t errors_time(error_list errors)
{
	uint64_t time = 0;

	FOR_EACH (error, errors)
		time += error->time;
	return time;
}
