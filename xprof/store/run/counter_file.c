#include "xprof/store/run/reading.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "utils/format/control.h"
#include "xprof/base/escape.h"
#include "xprof/store/run/clocks.h"
#include "xprof/store/run/queue_names.h"

struct reader {
	struct run *run;
	const struct counters_header *header;
	const struct process *process;
	double ns_per_tick;
	const char *bytes;
	size_t size;
	/* For each unit of the file, what was made of the record that starts there. */
	struct made {
		enum record_kind kind;
		void *value;
		size_t measure; /* of a row: its place in the run */
	} * made;
};

/* NULL unless a whole record of that kind was read at the offset. */
static void *referred_to(const struct reader *reader, uint32_t offset, enum record_kind kind)
{
	if (offset % RECORD_UNIT || offset >= reader->size)
		return NULL;

	const struct made *made = &reader->made[offset / RECORD_UNIT];

	return made->kind == kind ? made->value : NULL;
}

static const void *read_name(const struct name_record *record, size_t size)
{
	size_t length = strnlen(record->text, size - sizeof(*record));

	if (length == size - sizeof(*record))
		return NULL;
	return name_for_report(record->text);
}

static const void *read_thread(struct reader *reader, const struct thread_record *record)
{
	struct thread *thread = allocate(sizeof(*thread));

	*thread = (struct thread){ .process = reader->process,
				   .tid = record->tid,
				   .count = record->threads,
				   .latest_tid =
					   record->latest_tid ? record->latest_tid : record->tid };
	ARRAY_APPEND(reader->run->threads, thread);
	return thread;
}

static const void *read_thread_name(struct reader *reader, const struct thread_name_record *record)
{
	run_name_thread(reader->run, reader->process->pid,
			record->head.kind == RECORD_PROGRAM_NAME ? PROGRAM_TID : record->tid,
			escape_invalid(copy_text(record->name,
						 strnlen(record->name, sizeof(record->name)))),
			false);
	return record;
}

static const void *read_thread_label(struct reader *reader,
				     const struct thread_label_record *record)
{
	const char *name = referred_to(reader, record->name, RECORD_NAME);

	if (name)
		run_name_thread(reader->run, reader->process->pid, record->tid, name, true);
	return name ? record : NULL;
}

static const void *read_queue_name(struct reader *reader, const struct queue_name_record *record)
{
	const char *name = referred_to(reader, record->name, RECORD_NAME);

	if (!name && !record->same_as)
		return NULL;
	queue_names_add(reader->run, reader->process->pid, record, name);
	return record;
}

static const void *read_device(struct reader *reader, const struct device_record *record)
{
	struct device *device = allocate(sizeof(*device));

	*device = (struct device){
		.process = reader->process,
		.name = referred_to(reader, record->name, RECORD_NAME),
		.handle = record->handle,
		.subdevice_handle = record->subdevice_handle,
		.busy_ns = record->busy_ns,
		.busy_is_upper_bound = record->busy_is_upper_bound,
	};
	if (!device->name)
		return NULL;
	ARRAY_APPEND(reader->run->devices, device);
	return device;
}

static bool is_plausible(const struct counter_row *row)
{
	return row->direction < DIRECTION_COUNT &&
	       (row->measured | row->failed | row->total) <= INT64_MAX &&
	       (!row->measured || (row->min <= row->max && row->max <= INT64_MAX));
}

static uint64_t unmeasured(const struct counter_row *row)
{
	return row->submitted > row->measured ? row->submitted - row->measured : 0;
}

static uint32_t offset_of(const struct reader *reader, const void *record)
{
	return (uint32_t)((const char *)record - reader->bytes);
}

static const void *read_distribution(const struct distribution_record *record)
{
	return record->first <= INT64_MAX && record->command_kind <= COMMAND_TRANSFER ? record
										      : NULL;
}

/* Its buckets come later in the file. */
static void take_distribution(const struct reader *reader, const struct counter_row *row,
			      struct measure *measure)
{
	const struct distribution_record *record =
		referred_to(reader, offset_of(reader, row) - RECORD_UNIT, RECORD_DISTRIBUTION);

	if (!record)
		return;
	if (row->head.kind == RECORD_CALLS)
		measure->nested = record->nested_ticks;
	if (row->head.kind == RECORD_COMMANDS) {
		measure->has_kind = true;
		measure->kind = record->command_kind;
		measure->queued = record->queued_ticks;
		measure->timed_bytes = record->timed_bytes;
	}
	if (!row->measured || record->lacks_buckets)
		return;
	distribution_add(&measure->distribution, record->first, record->first_start);
	measure->distribution.count = row->measured;
	measure->distribution.squares = distribution_squares(record);
}

/* NULL if no row of times is at that offset. */
static struct distribution *distribution_at(const struct reader *reader, uint32_t row)
{
	if (!referred_to(reader, row, RECORD_CALLS) && !referred_to(reader, row, RECORD_COMMANDS) &&
	    !referred_to(reader, row, RECORD_RANGES))
		return NULL;
	return &reader->run->measures.items[reader->made[row / RECORD_UNIT].measure].distribution;
}

static void add_to_bucket(struct distribution *distribution, uint64_t bucket, uint32_t count)
{
	if (count && distribution->count && bucket <= bucket_of(INT64_MAX, BUCKET_BITS))
		distribution_add_to_bucket(distribution, (unsigned)bucket, count);
}

static const void *read_few_times(const struct reader *reader,
				  const struct few_times_record *record)
{
	struct distribution *distribution = distribution_at(reader, record->row);

	for (size_t i = 0; distribution && i < COUNT_OF(record->buckets) && record->buckets[i]; i++)
		add_to_bucket(distribution, record->buckets[i] - 1u, 1);
	return distribution ? record : NULL;
}

static const void *read_buckets(const struct reader *reader, const struct buckets_record *record,
				size_t size)
{
	struct distribution *distribution = distribution_at(reader, record->row);
	size_t count = (size - sizeof(*record)) / sizeof(*record->counts);

	for (size_t i = 0; distribution && i < count; i++)
		add_to_bucket(distribution, record->first + i, record->counts[i]);
	return distribution ? record : NULL;
}

static const void *read_row(struct reader *reader, const struct counter_row *row, size_t size)
{
	struct measure measure = {
		.section = SECTION_TRAFFIC,
		.backend = referred_to(reader, row->backend, RECORD_NAME),
		.name = referred_to(reader, row->name, RECORD_NAME),
		.thread = referred_to(reader, row->thread, RECORD_THREAD),
		.device = referred_to(reader, row->device, RECORD_DEVICE),
		.direction = row->direction,
	};
	struct statistics *statistics = &measure.statistics;

	if (!measure.backend || !measure.name || !measure.thread ||
	    (row->device && !measure.device) || !is_plausible(row))
		return NULL;
	if (row->measured)
		*statistics =
			(struct statistics){ row->measured, 0, row->total, row->min, row->max };
	take_distribution(reader, row, &measure);
	if (row->head.kind == RECORD_CALLS) {
		measure.section = SECTION_HOST;
		statistics->calls += row->failed;
		statistics->errors = row->failed;
	} else if (row->head.kind == RECORD_MARKS) {
		measure.section = SECTION_MARKS;
	} else if (row->head.kind == RECORD_RANGES) {
		const struct range_tail *tail = (const void *)(row + 1);

		if (size == sizeof(*row) || (tail->device_ns | tail->other_threads_ns) > INT64_MAX)
			return NULL;
		measure.section = SECTION_RANGES;
		measure.device_ns = tail->device_ns;
		measure.other_threads_ns = tail->other_threads_ns;
		measure.is_started = tail->flags & RANGE_IS_STARTED;
		measure.ends_at_exit = tail->flags & RANGE_ENDS_AT_EXIT;
		measure.unended = unmeasured(row);
		measure_end_at_exit(&measure, tail->open_ticks);
	} else if (row->head.kind == RECORD_COMMANDS) {
		if (row->measured && !measure.device)
			return NULL;
		measure.section = SECTION_DEVICE;
		measure.untimed = unmeasured(row);
		if (size > sizeof(*row))
			measure.shape = memcpy(allocate(sizeof(*measure.shape)), row + 1,
					       sizeof(*measure.shape));
	}
	ARRAY_APPEND(reader->run->measures, measure);
	return row;
}

static const void *read_error(struct reader *reader, const struct error_record *record)
{
	const char *name = referred_to(reader, record->name, RECORD_NAME);

	if (!name || !referred_to(reader, record->row, RECORD_CALLS) ||
	    (record->calls | record->ticks) > INT64_MAX)
		return NULL;

	size_t measure = reader->made[record->row / RECORD_UNIT].measure;

	if (record->calls)
		errors_add(&reader->run->measures.items[measure].errors,
			   (struct error){ name, record->calls,
					   ticks_to_ns(record->ticks, reader->ns_per_tick) });
	return record;
}

/* In format 1 there can be no later kinds, so an unknown one is damage. */
static bool may_have_later_kinds(const struct reader *reader)
{
	return reader->header->version > 1;
}

static const void *read_gap(struct reader *reader, const struct gap_record *record)
{
	struct gap gap = { record->kind, referred_to(reader, record->name, RECORD_NAME),
			   record->calls };

	if (gap.kind >= GAP_KIND_END && may_have_later_kinds(reader))
		return record;
	if (!gap.function || gap.kind < GAP_OTHER_REVISION || gap.kind >= GAP_KIND_END)
		return NULL;
	if (gap.kind == GAP_CAVEAT || gap.kind == GAP_CAVEAT_LOSS) {
		/* A caveat that was taken back has left its record. */
		if (!gap.calls)
			return record;
		gap.calls = 0;
	}
	ARRAY_APPEND(reader->run->gaps, gap);
	return record;
}

/* Its path is taken as it is stored, and not as a report would show it. */
static const void *read_file(const struct reader *reader, const struct file_record *record)
{
	if (!referred_to(reader, record->path, RECORD_NAME))
		return NULL;

	const char *path = ((const struct name_record *)(reader->bytes + record->path))->text;
	struct code_file *file = allocate(sizeof(*file));

	*file = (struct code_file){ .path = keep_text(path), .changed_ns = record->changed_ns };
	return file;
}

static bool read_frame(const struct reader *reader, const struct stored_frame *stored,
		       struct raw_frame *frame)
{
	if (!stored->function) {
		*frame = (struct raw_frame){ referred_to(reader, stored->file, RECORD_FILE),
					     stored->address };
		return frame->file || !stored->file;
	}

	struct code_file *source = allocate(sizeof(*source));

	source->path = referred_to(reader, stored->source, RECORD_NAME);
	source->python_function = referred_to(reader, stored->function, RECORD_NAME);
	*frame = (struct raw_frame){ source, stored->line };
	return source->path && source->python_function;
}

static const void *read_stack(struct reader *reader, const struct stack_record *record, size_t size)
{
	if (!record->id || record->count > (size - sizeof(*record)) / sizeof(*record->frames))
		return NULL;

	struct raw_frame *frames = allocate(record->count * sizeof(*frames));

	for (uint32_t i = 0; i < record->count; i++)
		if (!read_frame(reader, &record->frames[i], &frames[i]))
			return NULL;
	ARRAY_APPEND(reader->run->raw_stacks,
		     (struct raw_stack){ record->id, 0, record->count, frames });
	return record;
}

static const void *read_caller(struct reader *reader, const struct caller_record *record)
{
	const struct stack_record *stack = referred_to(reader, record->stack, RECORD_STACK);
	const struct counter_row *calls = referred_to(reader, record->row, RECORD_CALLS);
	const struct counter_row *row =
		calls ? calls : referred_to(reader, record->row, RECORD_COMMANDS);

	if (!stack || !row || (record->calls | record->total) > INT64_MAX)
		return NULL;
	ARRAY_APPEND(reader->run->callers,
		     (struct caller){ calls ? SECTION_HOST : SECTION_DEVICE,
				      referred_to(reader, row->backend, RECORD_NAME),
				      referred_to(reader, row->name, RECORD_NAME), stack->id,
				      record->calls,
				      calls ? ticks_to_ns(record->total, reader->ns_per_tick)
					    : record->total,
				      0 });
	return record;
}

static const void *read_memory(struct reader *reader, const struct memory_record *record)
{
	const struct stack_record *stack = referred_to(reader, record->stack, RECORD_STACK);
	const char *backend = referred_to(reader, record->backend, RECORD_NAME);
	const char *name = referred_to(reader, record->name, RECORD_NAME);

	if (((record->backend || record->name || record->stack) && (!backend || !name)) ||
	    (record->stack && !stack) ||
	    (record->peak | record->allocations | record->not_freed | record->not_freed_count) >
		    INT64_MAX)
		return NULL;
	if (stack)
		ARRAY_APPEND(reader->run->callers,
			     (struct caller){ SECTION_TRAFFIC, backend, name, stack->id,
					      record->allocations, record->allocated,
					      record->not_freed });
	else
		ARRAY_APPEND(reader->run->memory,
			     (struct memory_use){ reader->process, backend, name, record->handle,
						  record->subdevice_handle, record->since_ns,
						  record->peak, record->allocations,
						  record->not_freed, record->not_freed_count });
	return record;
}

static const void *read_labelled_memory(struct reader *reader,
					const struct labelled_memory_record *record)
{
	const struct labelled_memory memory = { referred_to(reader, record->backend, RECORD_NAME),
						referred_to(reader, record->name, RECORD_NAME),
						record->allocations, record->bytes, record->peak };

	if (!memory.backend || !memory.name ||
	    (memory.allocations | memory.bytes | memory.peak) > INT64_MAX)
		return NULL;
	ARRAY_APPEND(reader->run->labelled_memory, memory);
	return record;
}

/* NULL for a damaged record. Every record type fits in one unit. */
static const void *read_record(struct reader *reader, const struct record_head *head, size_t size)
{
	const void *record = head;

	switch (head->kind) {
	case RECORD_NAME:
		return read_name(record, size);
	case RECORD_THREAD:
		return read_thread(reader, record);
	case RECORD_DEVICE:
		return read_device(reader, record);
	case RECORD_CALLS:
	case RECORD_COMMANDS:
	case RECORD_TRAFFIC:
	case RECORD_RANGES:
	case RECORD_MARKS:
		return read_row(reader, record, size);
	case RECORD_DISTRIBUTION:
		return read_distribution(record);
	case RECORD_FEW_TIMES:
		return read_few_times(reader, record);
	case RECORD_BUCKETS:
		return read_buckets(reader, record, size);
	case RECORD_FILE:
		return read_file(reader, record);
	case RECORD_STACK:
		return read_stack(reader, record, size);
	case RECORD_CALLER:
		return read_caller(reader, record);
	case RECORD_MEMORY:
		return read_memory(reader, record);
	case RECORD_LABELLED_MEMORY:
		return read_labelled_memory(reader, record);
	case RECORD_GAP:
		return read_gap(reader, record);
	case RECORD_ERROR:
		return read_error(reader, record);
	case RECORD_THREAD_NAME:
	case RECORD_PROGRAM_NAME:
		return read_thread_name(reader, record);
	case RECORD_THREAD_LABEL:
		return read_thread_label(reader, record);
	case RECORD_QUEUE_NAME:
		return read_queue_name(reader, record);
	default:
		/* The process's record was read with the header. */
		return head->kind && may_have_later_kinds(reader) ? record : NULL;
	}
}

/* A process that is still running may have read both clocks only just after the run's start. */
static double best_ns_per_tick(const struct reader *reader)
{
	const struct run *run = reader->run;

	if (!reader->process->running || !run->described)
		return reader->ns_per_tick;
	return clock_ns_per_tick(reader->header->run_start,
				 clock_pair_now(run->description.counts_cycles
							? CLOCK_KIND_CYCLES
							: CLOCK_KIND_MONOTONIC));
}

/* A thread's current call is the one reference that may point forwards. */
static void name_unfinished_calls(const struct reader *reader)
{
	for (uint32_t offset = 0; offset < reader->size; offset += RECORD_UNIT) {
		struct thread *thread = referred_to(reader, offset, RECORD_THREAD);
		const struct thread_record *record = (const void *)(reader->bytes + offset);

		if (!thread)
			continue;

		uint32_t depth = record->current_call % CALL_DEPTHS;
		uint64_t ticks = record->call_start_ticks[depth];
		struct clock_pair start = reader->header->run_start;

		thread->unfinished_call =
			referred_to(reader, record->current_call - depth, RECORD_NAME);
		if (thread->unfinished_call && ticks > start.ticks)
			thread->call_start_ns = start.ns + ticks_to_ns(ticks - start.ticks,
								       best_ns_per_tick(reader));
	}
}

/* After a damaged record the next unit is tried, so the damage costs little more than itself. */
static const char *read_records(struct reader *reader)
{
	size_t first_damage = 0;
	size_t damaged_bytes = 0;
	size_t first_measure = reader->run->measures.count;

	for (size_t offset = sizeof(struct counters_header); offset < reader->size;) {
		const struct record_head *head = (const void *)(reader->bytes + offset);
		size_t size = (size_t)head->units * RECORD_UNIT;
		const void *value = size && size <= reader->size - offset
					    ? read_record(reader, head, size)
					    : NULL;

		if (value) {
			reader->made[offset / RECORD_UNIT] =
				(struct made){ head->kind, (void *)value,
					       reader->run->measures.count - 1 };
		} else {
			size = RECORD_UNIT;
			damaged_bytes += size;
			first_damage = first_damage ? first_damage : offset;
		}
		offset += size;
	}
	for (size_t i = first_measure; i < reader->run->measures.count; i++)
		measure_to_ns(&reader->run->measures.items[i], reader->ns_per_tick);
	name_unfinished_calls(reader);
	if (!damaged_bytes)
		return NULL;
	return format_text("%zu bytes of records are damaged, from offset %zu", damaged_bytes,
			   first_damage);
}

static const char *read_content(struct run *run, struct file_content file)
{
	const struct counters_header *header = (const void *)file.bytes;
	size_t units = (header->used < file.size ? header->used : file.size) / RECORD_UNIT;
	struct reader reader = {
		.run = run,
		.header = header,
		.process = counter_header_read_process(run, file),
		.ns_per_tick = counter_header_measure_clock(run, header),
		.bytes = file.bytes,
		.size = units * RECORD_UNIT,
		.made = calloc(units, sizeof(struct made)),
	};
	const char *problem = reader.made ? read_records(&reader) : strerror(ENOMEM);

	free(reader.made);
	if (header->used > file.size)
		return format_text("it is cut short at byte %zu of %u", file.size, header->used);
	return problem;
}

struct counter_file counter_file_read(struct run *run, const char *place, const char *name)
{
	struct counter_file result = { .path = format_text(RUN_COUNTERS_DIRECTORY "/%s", name) };
	struct file_content file;

	if (!file_read(format_text("%s/%s", place, result.path), &file)) {
		result.problem = strerror(errno);
		return result;
	}
	result.problem = counter_header_check(run, file, name);
	result.is_of_run = !result.problem;
	if (result.is_of_run)
		result.problem = read_content(run, file);
	free(file.bytes);
	return result;
}
