/* A command's record: opened when it is submitted, and finished when its times are known. */
#pragma once

#include "utils/device/busy.h"
#include "utils/device/command.h"
#include "utils/sinks/events/tracer_events.h"

/* Nanoseconds on the device's clock. */
struct device_times {
	struct interval work;
	/* A moment as soon as known after the submitting call began. */
	uint64_t queued;
	/* Its start on the host's clock, or 0 if that is to be estimated from `queued`. */
	uint64_t start_ticks;
	/* Nothing overlapped it, so all of it is busy time. Never if session_reports. */
	bool ran_alone;
};

struct submission {
	struct counter_row *row;
	struct device *device;
	uint64_t ticks;
	struct command_origin origin;
	const struct path *path; /* the ranges that it was submitted in */
	/* For subscribers. */
	uint64_t call;
	uint64_t start_ticks; /* 0 until it is finished */
	uint64_t duration_ns;
};

/* All need the tracer's lock. A false one has counted the loss, and must not be finished. */
bool submission_open(struct submission *submission, const struct command *command)
	SHARED(submission_open);
/* For one of the commands that a submission turned out to be. The first takes the whole's place. */
bool submission_open_part(struct submission *part, const struct command *command,
			  const struct submission *whole, bool is_first)
	SHARED(submission_open_part);
/* For a whole that had only parts that the filter rejects. */
void submission_withdraw(const struct submission *whole) SHARED(submission_withdraw);
void submission_finish(struct submission *submission, const struct device_times *times)
	SHARED(submission_finish);
