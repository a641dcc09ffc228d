/* Pairs each allocation of device memory with its end. */
#include <search.h>
#include <sys/queue.h>

#include "xprof/model/spans/reader.h"

struct open_allocation {
	uint64_t key[2]; /* the process and the address */
	TAILQ_ENTRY(open_allocation) link;
	struct span span;
	uint64_t *held; /* its device's */
	bool is_given;
};

TAILQ_HEAD(allocation_list, open_allocation);

struct open_allocations {
	void *tree;
	/* Those that a replay's window has left out so far are apart from the others. */
	struct allocation_list given, withheld, spare;
	struct index texts, held;
};

static int by_key(const void *left, const void *right)
{
	return memcmp(left, right, sizeof(((struct open_allocation *)NULL)->key));
}

static struct open_allocations *allocations_of(struct span_reader *reader)
{
	struct open_allocations *all = reader->allocations;

	if (!all) {
		all = reader->allocations = allocate(sizeof(*all));
		TAILQ_INIT(&all->given);
		TAILQ_INIT(&all->withheld);
		TAILQ_INIT(&all->spare);
		all->texts.value_size = sizeof(char *);
		all->held.value_size = sizeof(uint64_t);
	}
	return all;
}

static const char *lasting_text(struct open_allocations *all, const struct event *event,
				size_t field)
{
	const char **kept = index_get(&all->texts, TEXT_KEY(event_text(event, field)));

	if (!*kept)
		*kept = keep_text(event_text(event, field));
	return *kept;
}

static void give_opening(struct span_reader *reader, struct open_allocation *allocation)
{
	allocation->is_given = true;
	allocation->span.allocation.held = *allocation->held;
	TAILQ_INSERT_TAIL(&reader->allocations->given, allocation, link);
	spans_give(reader, &allocation->span);
}

static void end_allocation(struct span_reader *reader, struct open_allocation *allocation,
			   enum span_state state, uint64_t end)
{
	struct open_allocations *all = reader->allocations;

	allocation->span.state = state;
	allocation->span.end = end;
	allocation->span.allocation.held = *allocation->held;
	if (allocation->is_given)
		spans_give(reader, &allocation->span);
	tdelete(allocation, &all->tree, by_key);
	TAILQ_REMOVE(allocation->is_given ? &all->given : &all->withheld, allocation, link);
	TAILQ_INSERT_HEAD(&all->spare, allocation, link);
}

static struct open_allocation *find(const struct open_allocations *all, uint32_t pid,
				    uint64_t address)
{
	struct open_allocation **found = tfind((uint64_t[]){ pid, address }, &all->tree, by_key);

	return found ? *found : NULL;
}

void spans_add_allocation(struct span_reader *reader, const struct event *event, struct span *span)
{
	struct open_allocations *all = allocations_of(reader);
	uint64_t address = event_number(event, ALLOCATE_ADDRESS);
	struct open_allocation *allocation = find(all, span->pid, address);

	/* From before an exec; or another thread has its address before its free has returned. */
	if (allocation)
		end_allocation(reader, allocation, SPAN_END_LOST, event->ticks);
	if ((allocation = TAILQ_FIRST(&all->spare)))
		TAILQ_REMOVE(&all->spare, allocation, link);
	else
		allocation = allocate(sizeof(*allocation));
	span->kind = SPAN_ALLOCATION;
	span->state = SPAN_OPENING;
	span->start = span->end = event_number(event, ALLOCATE_CALL_TIME);
	span->backend = lasting_text(all, event, ALLOCATE_BACKEND);
	span->name = lasting_text(all, event, ALLOCATE_NAME);
	span->stack = event_number(event, ALLOCATE_STACK);
	span->bytes = event_number(event, ALLOCATE_BYTES);
	span->allocation = (struct span_allocation){
		.address = address,
		.device_name = lasting_text(all, event, ALLOCATE_DEVICE_NAME),
		.device = event_number(event, ALLOCATE_DEVICE),
		.subdevice = event_number(event, ALLOCATE_SUBDEVICE),
		.call_end = event->ticks,
		.is_earlier = event_number(event, ALLOCATE_IS_EARLIER),
	};
	*allocation = (struct open_allocation){
		.key = { span->pid, address },
		.span = *span,
		.held = index_get(&all->held, INDEX_KEY(span->allocation.device_name, span->pid,
							span->allocation.subdevice)),
	};
	*allocation->held = event_number(event, ALLOCATE_HELD);
	if (!tsearch(allocation, &all->tree, by_key))
		out_of_memory();
	if (spans_window_has(reader, span->pid, span->start))
		give_opening(reader, allocation);
	else
		TAILQ_INSERT_TAIL(&all->withheld, allocation, link);
}

void spans_add_free(struct span_reader *reader, const struct event *event, const struct span *at)
{
	struct open_allocation *allocation =
		find(allocations_of(reader), at->pid, event_number(event, FREE_ADDRESS));
	uint64_t call_start = event_number(event, FREE_CALL_TIME);

	/* One that came after the call began is the next with that address. */
	if (!allocation || (!allocation->span.allocation.is_earlier &&
			    allocation->span.allocation.call_end > call_start))
		return;
	*allocation->held = event_number(event, FREE_HELD);
	allocation->span.allocation.is_freed = event_number(event, FREE_IS_FREED);
	allocation->span.allocation.free_start = call_start;
	allocation->span.allocation.free_thread = at->thread;
	end_allocation(reader, allocation, SPAN_WHOLE, event->ticks);
}

void spans_give_withheld_allocations(struct span_reader *reader, uint32_t pid, uint64_t ticks)
{
	struct open_allocations *all = allocations_of(reader);

	for (struct open_allocation *each = TAILQ_FIRST(&all->withheld), *next; each; each = next) {
		next = TAILQ_NEXT(each, link);
		if (each->span.pid != pid)
			continue;
		TAILQ_REMOVE(&all->withheld, each, link);
		each->span.start = each->span.end = each->span.allocation.call_end = ticks;
		each->span.allocation.is_earlier = true;
		give_opening(reader, each);
	}
}

void spans_end_allocations(struct span_reader *reader, uint64_t last_ticks)
{
	struct open_allocations *all = allocations_of(reader);

	while (!TAILQ_EMPTY(&all->given))
		end_allocation(reader, TAILQ_FIRST(&all->given), SPAN_UNFINISHED, last_ticks);
	while (!TAILQ_EMPTY(&all->withheld))
		end_allocation(reader, TAILQ_FIRST(&all->withheld), SPAN_UNFINISHED, last_ticks);
}
