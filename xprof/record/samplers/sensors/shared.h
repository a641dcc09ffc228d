/* What iprof shares with the processes that read the sources. */
#pragma once

#include "xprof/record/samplers/sampler.h"
#include "xprof/record/samplers/sensors/source.h"

enum phase { PHASE_OPEN, PHASE_SAMPLE, PHASE_STOP };
enum reader_state { READER_UNSTARTED, READER_OPENING, READER_OPEN, READER_SAMPLING, READER_DONE };

struct reader_status {
	uint32_t state;
	uint64_t busy_since_ns; /* in the source's code; else 0 */
};

struct shared_sensors {
	uint32_t phase; /* a futex */
	struct command_use command;
	struct reader_status readers[MAX_SENSOR_SOURCES];
	/* From here on, as it is stored. */
	struct sensors_header header;
	struct stored_sensor sensors[MAX_SENSORS];
};

struct sampling {
	struct sampled_run run;
	struct shared_sensors *shared;
	int readings;	 /* the file; -1 unless the run keeps a trace */
	bool takes_over; /* from a rank that has ended */
};

#define SHARED_GET(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define SHARED_SET(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)

/* Sleeps while the phase is that, up to a time on the monotonic clock if that is not 0. */
void phase_wait(struct shared_sensors *shared, enum phase phase, uint64_t until_ns);
/* The whole life of a source's process. `place` is that of its status. */
void reader_run(const struct sampling *sampling, const struct sensor_source *source, size_t place);
