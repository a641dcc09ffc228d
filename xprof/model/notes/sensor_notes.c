#include <string.h>

#include "xprof/base/escape.h"
#include "xprof/model/notes/gather.h"

static void note_trouble(struct notes *notes, const struct stored_source *source)
{
	struct subject name = TEXT(escape_invalid(source->name));
	struct subject reason = TEXT(escape_invalid(source->reason));

	/* Without a time, the notes of a job's nodes merge. */
	if (source->trouble == TROUBLE_HUNG)
		note(notes, NOTE_SOURCE_HUNG, name,
		     source->ns ? AMOUNT(UNIT_NS, source->ns) : ABSENT);
	else if (source->trouble == TROUBLE_LATE)
		note(notes, NOTE_SOURCE_LATE, name, AMOUNT(UNIT_NS, source->ns));
	else if (source->trouble == TROUBLE_DIED)
		note(notes, NOTE_SOURCE_DIED, name, reason);
	else
		note(notes, NOTE_SOURCE_REFUSED, name, reason);
}

static void note_resets(struct notes *notes, const struct sensors *sensors)
{
	const struct sensor *first = NULL;
	uint64_t count = 0;

	FOR_EACH (sensor, sensors->all)
		if (sensor->resets && !count++)
			first = sensor;
	if (first)
		note(notes, NOTE_SENSOR_RESET, NUMBER(count),
		     TEXT(format_text("%s %s %s", first->source, first->device, first->name)));
}

void notes_on_sensors(struct notes *notes, const struct run *run)
{
	const struct sensors *sensors = &run->sensors;

	FOR_EACH (source, sensors->troubled)
		note_trouble(notes, source);
	note_resets(notes, sensors);
	if (sensors->missed_switches)
		note(notes, NOTE_SENSORS_MISSED_SWITCHES);
	if (sensors->readings_error)
		note(notes, NOTE_LOST_READINGS, TEXT(strerror(sensors->readings_error)));
}
