/* run.json: what iprof knows of a run. It is written at the start and again at the end. */
#pragma once

#include "utils/format/control.h"
#include "xprof/store/run/backends.h"

struct trace_clock {
	struct clock_pair start;
	uint64_t wall_ns; /* the time of day at the start, since 1970 */
	uint64_t ticks_per_second;
};

struct sample_counts {
	uint64_t taken;
	uint64_t lost;
	bool was_throttled; /* by the kernel, which does not say how many that cost */
	bool missed_switches;
};

struct description {
	unsigned format;
	bool has_statistics; /* its counters have distributions; an older run's lack them */
	const char *version; /* of the iprof that recorded */
	const char *hostname;
	const char *started;
	bool is_rank;
	uint32_t rank;
	const char *scratch; /* where the processes record; NULL for the run's directory */
	ARRAY(const char *) command;
	backend_list backends;
	bool device_timing;
	bool start_paused;
	bool has_delay;
	bool call_stacks;
	unsigned sample_hz;	     /* 0 if the CPU was not sampled */
	uint64_t sensor_interval_ns; /* 0 without --sample */
	const char *scope; /* the options that narrow what is kept, as they were given; or NULL */
	bool counts_cycles;
	enum tracing_mode mode;
	enum transport transport;
	uint64_t ring_bytes;
	struct trace_clock clock; /* if there is a transport */
	const char *sent_to; /* the LTTng URL or session that has the events instead, or NULL */
	const char *lttng_events;  /* the globs of the user's own tracepoints, or NULL */
	uint64_t discarded_events; /* by LTTng */

	bool ended; /* iprof saw the command end, and the rest is valid */
	struct clock_pair end;
	uint64_t wall_ns;
	int exit_status;
	int signal;
	int left_running;
	struct sample_counts samples;
	ARRAY(const char *) losses; /* on iprof's own side: a sentence for each, with its cause */
};

const char *description_text(const struct description *description);
/* Both return NULL, or what went wrong. A description that cannot be read is left as it was. */
const char *description_write(const struct description *description, const char *directory);
const char *description_read(struct description *description, const char *directory);

const char *host_name(void);

static inline uint64_t description_sample_period_ns(const struct description *description)
{
	return description->sample_hz ? 1000000000 / description->sample_hz : 0;
}

extern const char *const mode_names[3];
extern const char *const transport_names[3];
/* The position of `name` in one of those lists, or -1. */
int description_choice(const char *const names[3], const char *name);
