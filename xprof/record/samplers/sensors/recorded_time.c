#include "xprof/record/samplers/sensors/recorded_time.h"

#include <errno.h>
#include <signal.h>
#include <sys/param.h>

#include "utils/format/pid_namespace.h"

struct recorded_time recorded_time_start(const struct sampled_run *run, uint64_t now_ns)
{
	const struct record_settings *settings = run->settings;

	return (struct recorded_time){
		.run = run,
		.counted_until_ns = now_ns,
		.is_switched_on =
			!settings->start_paused && !scope_has(&settings->scope, GLOB_CAPTURE_RANGE),
	};
}

/* The schedule is set only at the launch, which comes after the first readings. */
static void count_until(struct recorded_time *time, uint64_t ns)
{
	const struct schedule *schedule = &time->run->control->schedule;
	uint64_t opens_ns = time->run->settings->delay_ns ? schedule->opens_ns ?: UINT64_MAX : 0;
	uint64_t closes_ns = schedule->closes_ns ?: UINT64_MAX;
	uint64_t from = MAX(time->counted_until_ns, opens_ns);
	uint64_t to = MIN(ns, closes_ns);

	if (time->is_switched_on && to > from) {
		time->on_ns += to - from;
		time->last_on_ns = to;
	}
	time->counted_until_ns = MAX(time->counted_until_ns, ns);
	time->is_on = time->is_switched_on && ns >= opens_ns && ns < closes_ns;
}

static void ask_processes(struct recorded_time *time)
{
	time->is_switched_on = false;
	FOR_EACH (process, time->processes)
		time->is_switched_on |= process->is_on;
}

static void follow(struct recorded_time *time, const struct switch_entry *entry)
{
	bool is_known = false;

	/* A program that links libThapi.so is paused from its start, and says so when it loads. */
	if (!time->is_settled && entry->pid != EVERY_PROCESS && !entry->on) {
		time->void_until_ns = time->counted_until_ns;
		time->on_ns = 0;
	}
	time->is_settled = true;
	FOR_EACH (process, time->processes)
		if (entry->pid == EVERY_PROCESS || entry->pid == process->pid) {
			process->is_on = entry->on;
			is_known = true;
		}
	if (!is_known && entry->pid != EVERY_PROCESS)
		VECTOR_APPEND(time->processes, (struct process_switch){ entry->pid, entry->on });
	if (time->processes.count)
		ask_processes(time);
	else
		time->is_switched_on = entry->on;
}

static void forget_ended_processes(struct recorded_time *time)
{
	size_t kept = 0;

	FOR_EACH (process, time->processes)
		if (process->pid > FIRST_STAND_IN_PID || !kill((pid_t)process->pid, 0) ||
		    errno != ESRCH)
			time->processes.items[kept++] = *process;
	if (kept == time->processes.count)
		return;
	time->processes.count = kept;
	ask_processes(time);
}

void recorded_time_advance(struct recorded_time *time, uint64_t now_ns)
{
	/* A process that pauses logs that before it makes its file. */
	bool has_traced = __atomic_load_n(&time->run->control->counter_files, __ATOMIC_ACQUIRE);
	const struct switch_entry *entry;

	for (size_t left = SWITCH_LOG_LENGTH;
	     left && (entry = switch_reader_next(&time->log, time->run->switches)); left--) {
		count_until(time, MIN(entry->ns, now_ns));
		follow(time, entry);
	}
	time->is_settled |= has_traced;
	count_until(time, now_ns);
	forget_ended_processes(time);
}
