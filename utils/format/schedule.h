/* When recording was on. A process adds it up as it switches, and the reader adds the rest. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define REMEMBERED_CONTROLS 64

/* What iprof did, on the monotonic clock. A process notices it only at its next call. */
struct schedule {
	uint64_t launch_ns;
	uint64_t opens_ns;  /* --delay, or 0 */
	uint64_t closes_ns; /* --duration, or 0 */
	/* Each --control, by its number: twice its time, plus 1 for a start. */
	uint64_t controls[REMEMBERED_CONTROLS];
};

/* One process's switch. Times count only while the run's window is open. */
struct switch_time {
	uint64_t counted_until_ns;
	uint64_t on_ns;
	uint64_t first_on_ns; /* valid if on_ns is not zero, as is the next */
	uint64_t last_on_ns;
	uint32_t last_control; /* the number of the last --control that is counted */
	uint8_t is_on;
	uint8_t is_in_use; /* the process has begun to trace */
	uint8_t was_set;   /* by the process itself */
	uint8_t unused;
};

static inline void switch_time_extend(struct switch_time *time, const struct schedule *schedule,
				      uint64_t until_ns)
{
	uint64_t from =
		schedule->opens_ns > schedule->launch_ns ? schedule->opens_ns : schedule->launch_ns;
	uint64_t to = schedule->closes_ns && schedule->closes_ns < until_ns ? schedule->closes_ns
									    : until_ns;

	if (from < time->counted_until_ns)
		from = time->counted_until_ns;
	if (time->is_on && to > from) {
		time->first_on_ns = time->on_ns ? time->first_on_ns : from;
		time->last_on_ns = to;
		time->on_ns += to - from;
	}
	if (until_ns > time->counted_until_ns)
		time->counted_until_ns = until_ns;
}

/* Counts up to `until_ns`, and on the way applies each --control up to that number. */
static inline void switch_time_advance(struct switch_time *time, const struct schedule *schedule,
				       uint32_t last_control, uint64_t until_ns)
{
	if (time->last_control < last_control &&
	    last_control - time->last_control > REMEMBERED_CONTROLS)
		time->last_control = last_control - REMEMBERED_CONTROLS;
	while (time->last_control < last_control) {
		uint64_t control = schedule->controls[++time->last_control % REMEMBERED_CONTROLS];

		switch_time_extend(time, schedule, control / 2 < until_ns ? control / 2 : until_ns);
		time->is_on = control % 2;
	}
	switch_time_extend(time, schedule, until_ns);
}

_Static_assert(sizeof(struct switch_time) == 40, "stored layout");
