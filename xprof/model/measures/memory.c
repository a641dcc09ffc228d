/* Device memory within a replay's window. Otherwise the counters have it, which lose nothing. */
#include <sys/param.h>

#include "xprof/base/escape.h"
#include "xprof/model/measures/counter.h"

struct held_memory {
	struct memory_use use;
	uint64_t held;
};

void counter_begin_memory(struct counter *counter)
{
	struct run *run = counter->trace->run;

	counter->memory.value_size = sizeof(struct held_memory);
	counter->allocators.value_size = sizeof(struct caller);
	run->memory.count = run->callers.count = 0;
	/* A trace does not have these, and the counters are of the whole run. */
	run->labelled_memory.count = 0;
}

/* Without a span, the whole process's. */
static struct held_memory *memory_of(struct counter *counter, const struct process *process,
				     const struct span *span, uint64_t ticks)
{
	const struct span_allocation *allocation = span ? &span->allocation : NULL;
	struct held_memory *memory = index_get(
		&counter->memory, INDEX_KEY(span ? allocation->device_name : NULL, process->pid,
					    span != NULL, span ? allocation->subdevice : 0));

	if (memory->use.process)
		return memory;
	memory->use = (struct memory_use){
		.process = process,
		.since_ns = run_clock_monotonic_ns(&counter->trace->clock, ticks),
	};
	if (span) {
		memory->use.backend = span->backend;
		memory->use.device_name = escape_invalid(allocation->device_name);
		memory->use.handle = allocation->device;
		memory->use.subdevice_handle = allocation->subdevice;
	}
	ARRAY_APPEND(counter->all_memory, &memory->use);
	return memory;
}

static void count_allocator(struct counter *counter, const struct span *span, bool is_freed)
{
	struct caller *allocator =
		index_get(&counter->allocators, INDEX_KEY(span->name, span->stack));

	if (!allocator->name) {
		*allocator = (struct caller){
			SECTION_TRAFFIC, span->backend, span->name, span->stack, 0, 0, 0
		};
		ARRAY_APPEND(counter->all_callers, allocator);
	}
	allocator->calls++;
	allocator->total += span->bytes;
	allocator->not_freed += is_freed ? 0 : span->bytes;
}

void count_allocation(struct counter *counter, const struct process *process,
		      const struct span *span)
{
	struct held_memory *device = memory_of(counter, process, span, span->start);
	struct held_memory *whole = memory_of(counter, process, NULL, span->start);
	bool is_freed = span->allocation.is_freed || span->state == SPAN_END_LOST;

	whole->held += span->allocation.held - device->held;
	device->held = span->allocation.held;
	if (span->state == SPAN_OPENING) {
		device->use.peak = MAX(device->use.peak, device->held);
		whole->use.peak = MAX(whole->use.peak, whole->held);
	} else if (!span->allocation.is_earlier) {
		device->use.allocations++;
		device->use.not_freed += is_freed ? 0 : span->bytes;
		device->use.not_freed_count += !is_freed;
		if (span->stack)
			count_allocator(counter, span, is_freed);
	}
}

void counter_end_memory(struct counter *counter)
{
	struct run *run = counter->trace->run;

	FOR_EACH (use, counter->all_memory)
		ARRAY_APPEND(run->memory, **use);
}
