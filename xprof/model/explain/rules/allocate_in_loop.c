/* Memory of one size is freed and allocated again and again. */
#include <sys/param.h>

#include "xprof/base/display.h"
#include "xprof/base/files.h"
#include "xprof/model/explain/rule.h"

/* Sizes that come and go push each other out of a table of so many. */
#define REMEMBERED_SIZES 4096
#define REMEMBERED_FREES 32
/* A size that is taken again only so often belongs to phases, and not to a loop. */
#define LEAST_REPEATS 3

enum { CALLS_NS };

extern const struct rule allocate_in_loop_rule;

struct timed_call {
	const struct span_thread *thread;
	uint64_t start, end;
};

struct size {
	uint64_t key;
	uint64_t repeats;
	uint64_t spare; /* how many were freed, and are not taken again yet */
	struct timed_call frees[REMEMBERED_FREES];	   /* the latest of those */
	struct timed_call first_repeats[LEAST_REPEATS][2]; /* each a free and an allocation */
};

struct sizes {
	struct claims *claims;
	struct size *all[REMEMBERED_SIZES];
};

static struct size *size_of(struct sizes *sizes, const struct span *span)
{
	const uint64_t words[] = { span->pid, span->allocation.subdevice, span->bytes };
	uint64_t key = content_hash((const char *)words, sizeof(words));
	struct size **place = &sizes->all[(key ^ key >> 32) % REMEMBERED_SIZES];
	struct size *size = *place ?: (*place = allocate(sizeof(**place)));

	if (size->key != key)
		*size = (struct size){ .key = key };
	return size;
}

static void claim_repeat(struct claims *claims, const struct span *span,
			 const struct timed_call calls[2])
{
	struct waste *waste = waste_of(claims, &allocate_in_loop_rule, span->backend, span->name);

	waste->count++;
	waste->bytes += span->bytes;
	for (const struct timed_call *call = calls; call < calls + 2; call++)
		if (call->thread && call->end > call->start) {
			waste->figures[CALLS_NS] += claims_ns(claims, call->end - call->start);
			claim_call(claims, waste, call->thread, call->start, 1,
				   call->end - call->start);
		}
}

static void add_allocation(struct sizes *sizes, struct size *size, const struct span *span)
{
	struct timed_call *freed = &size->frees[--size->spare % REMEMBERED_FREES];
	const struct timed_call calls[2] = {
		*freed, { span->thread, span->start, span->allocation.call_end }
	};

	freed->thread = NULL;
	if (size->repeats < LEAST_REPEATS)
		memcpy(size->first_repeats[size->repeats], calls, sizeof(calls));
	if (++size->repeats > LEAST_REPEATS)
		claim_repeat(sizes->claims, span, calls);
	for (size_t i = 0; size->repeats == LEAST_REPEATS && i < LEAST_REPEATS; i++)
		claim_repeat(sizes->claims, span, size->first_repeats[i]);
}

static bool take_allocation(void *state, const struct span *span)
{
	const struct span_allocation *allocation = &span->allocation;
	struct size *size = size_of(state, span);

	if (span->state == SPAN_OPENING && size->spare && !allocation->is_earlier)
		add_allocation(state, size, span);
	else if (span->state == SPAN_WHOLE && allocation->is_freed)
		size->frees[size->spare++ % REMEMBERED_FREES] =
			(struct timed_call){ allocation->free_thread, allocation->free_start,
					     span->end };
	return true;
}

static struct span_consumer begin(struct claims *claims, UNUSED const struct trace *trace)
{
	struct sizes *sizes = allocate(sizeof(*sizes));

	sizes->claims = claims;
	return (struct span_consumer){ SPAN_BIT(SPAN_ALLOCATION), SPAN_BIT(SPAN_ALLOCATION),
				       take_allocation, sizes };
}

static const char *describe(const struct waste *waste)
{
	return format_text(
		"%s by %s, of %s on average, had the size of one that was freed before. With the frees, that took %s.",
		display_count(waste->count, "allocation", "allocations"), waste_subjects(waste),
		display_bytes((double)waste->bytes / (double)MAX(waste->count, 1)),
		display_time((double)waste->figures[CALLS_NS]));
}

const struct rule allocate_in_loop_rule = {
	.name = "allocate-in-loop",
	.fix = "Allocate once, before the loop, and use the memory again.",
	.begin = begin,
	.describe = describe,
};
