#include "xprof/store/run/reading.h"

#include <string.h>

#include "xprof/base/escape.h"
#include "xprof/store/run/clocks.h"
#include "xprof/store/run/liveness.h"

/* NULL if there is none, as in format 1. */
static const struct process_record *process_record_in(struct file_content file)
{
	const struct counters_header *header = (const void *)file.bytes;
	const struct process_record *record = (const void *)(header + 1);

	return header->version > 1 && file.size >= sizeof(*header) + sizeof(*record) &&
			       record->head.kind == RECORD_PROCESS
		       ? record
		       : NULL;
}

/* Format 1 does not store its file's name, so there a copy is found by comparing processes. */
static bool is_a_copy(const struct run *run, struct file_content file, const char *name)
{
	const struct counters_header *header = (const void *)file.bytes;
	const struct process_record *record = process_record_in(file);

	if (record)
		return strcmp(name, format_text("%u-%llu", record->own_pid,
						(unsigned long long)record->created_ns)) != 0;
	FOR_EACH (process, run->processes)
		if ((*process)->pid == header->pid && (*process)->exit.ns == header->latest.ns)
			return true;
	return false;
}

const char *counter_header_check(const struct run *run, struct file_content file, const char *name)
{
	const struct counters_header *header = (const void *)file.bytes;

	if (file.size < sizeof(*header))
		return format_text("it is cut short at byte %zu", file.size);
	if (memcmp(header->magic, COUNTERS_MAGIC, sizeof(header->magic)) != 0)
		return "it is not a counter file";
	if (!format_is_readable(header->version))
		return format_text("it has format %u, and this iprof reads up to %d",
				   header->version, FORMAT_VERSION);
	if (header->used < sizeof(*header) || header->used % RECORD_UNIT)
		return "its header is damaged";
	if (run->has_control && header->run_start.ns != run->start_ns)
		return "it is of another run";
	return is_a_copy(run, file, name) ? "it is a copy, or was renamed" : NULL;
}

const struct process *counter_header_read_process(struct run *run, struct file_content file)
{
	const struct counters_header *header = (const void *)file.bytes;
	const struct process_record *record = process_record_in(file);
	struct process *process = allocate(sizeof(*process));
	size_t length = strnlen(header->hostname, sizeof(header->hostname));

	*process = (struct process){
		.hostname = escape_invalid(copy_text(header->hostname, length)),
		.pid = header->pid,
		.rank = run->description.rank,
		.exited = header->exited,
		.running = process_is_running(run, header, record),
		.exit = header->latest,
	};
	if (record)
		process->switch_time = record->switch_time;
	ARRAY_APPEND(run->processes, process);
	return process;
}

/* The further apart two readings of the clocks are, the more exact the length of a tick. */
double counter_header_measure_clock(struct run *run, const struct counters_header *header)
{
	struct clock_pair last = header->latest;

	if (run->description.ended && run->description.end.ns > last.ns)
		last = run->description.end;
	if (last.ns > run->seen_ns)
		run->seen_ns = last.ns;
	if (!run->description.ended && last.ns - header->run_start.ns > run->wall_ns)
		run->wall_ns = last.ns - header->run_start.ns;
	/* A trace has one clock for all its processes, and its tally must equal this one. */
	if (run->description.transport != TRANSPORT_NONE)
		return run_clock_of(&run->description).ns_per_tick;
	return clock_ns_per_tick(header->run_start, last);
}
