#include "xprof/record/samplers/cpu/queue.h"

#include <stdlib.h>
#include <string.h>

#include "xprof/base/memory.h"
#include "xprof/record/samplers/switch_reader.h"

/* For samples, in case unwinding falls behind. */
#define MAX_BYTES (256u << 20)

static struct entry {
	uint64_t ns;
	uint64_t arrival;
	struct perf_event_header *record;
} * entries;
static size_t count;
static size_t capacity;
static size_t bytes;
static struct queue_losses losses;

static struct perf_event_header *add(const struct perf_event_header *record, size_t size,
				     size_t room, uint64_t ns)
{
	static uint64_t arrivals;
	struct perf_event_header *copy = calloc(1, room);

	if (count == capacity)
		entries = reallocarray(entries, capacity = capacity * 2 + 256, sizeof(*entries));
	if (!copy || !entries)
		out_of_memory();
	memcpy(copy, record, size);
	copy->size = (uint16_t)room;
	bytes += room;
	entries[count++] = (struct entry){ ns, arrivals++, copy };
	return copy;
}

static void add_sample(const struct sample_record *sample)
{
	uint64_t valid = 0;

	if (bytes > MAX_BYTES) {
		losses.samples++;
		return;
	}
	if (!sample->abi) {
		add(&sample->header, offsetof(struct sample_record, registers), sizeof(*sample),
		    sample->ns);
		return;
	}
	if (sample->stack_size)
		memcpy(&valid, sample->stack + sample->stack_size, sizeof(valid));
	((struct sample_record *)add(&sample->header, sizeof(*sample) + valid,
				     sizeof(*sample) + valid, sample->ns))
		->stack_size = valid;
}

static void add_record(const struct perf_event_header *record)
{
	const struct record_end *end =
		(const struct record_end *)((const char *)record + record->size) - 1;

	if (record->type == PERF_RECORD_SAMPLE)
		add_sample((const void *)record);
	else
		add(record, record->size, record->size, end->ns);
}

static void add_switches(const struct switch_log *log)
{
	static struct switch_reader reader;
	const struct switch_entry *entry;

	for (size_t left = SWITCH_LOG_LENGTH; left && (entry = switch_reader_next(&reader, log));
	     left--) {
		const struct switch_record record = { { RECORD_SWITCH, 0, 0 },
						      entry->on,
						      { entry->pid, 0, entry->ns } };

		add(&record.header, sizeof(record), sizeof(record), record.end.ns);
	}
	losses.switches = reader.has_missed_any;
}

void queue_fill(const struct switch_log *log)
{
	rings_drain(add_record);
	add_switches(log);
}

static int by_time(const void *left, const void *right)
{
	const struct entry *a = left;
	const struct entry *b = right;

	return COMPARE(a->ns, b->ns) ?: COMPARE(a->arrival, b->arrival);
}

void queue_visit(uint64_t until_ns, void (*visit)(const struct perf_event_header *record))
{
	size_t sorted = count;
	size_t done = 0;

	if (!count)
		return;
	qsort(entries, count, sizeof(*entries), by_time);
	/* A visit may fill the queue further. */
	for (; done < sorted && entries[done].ns <= until_ns; done++) {
		struct entry entry = entries[done];

		visit(entry.record);
		bytes -= entry.record->size;
		free(entry.record);
	}
	count -= done;
	memmove(entries, entries + done, count * sizeof(*entries));
}

struct queue_losses queue_losses(void)
{
	return losses;
}
