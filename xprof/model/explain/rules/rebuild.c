/* The same source is built again, or a kernel object is made for each launch. */
#include "xprof/base/display.h"
#include "xprof/model/explain/rule.h"

#define MOST_PRODUCTS 100000
/* A few objects of one kernel may each keep their own arguments. */
#define LEAST_KERNEL_OBJECTS 8

enum { PROGRAMS, PROGRAMS_NS, KERNELS_NS };

extern const struct rule rebuild_rule;

struct builds {
	struct claims *claims;
	struct index is_made, names;
};

/* Demangling is slow, so it is done once for each name. */
static const char *kernel_or_function(struct builds *builds, const char *stored)
{
	const char **name = index_get(&builds->names, TEXT_KEY(stored));

	return *name ?: (*name = name_for_report(stored));
}

/* Threads cannot share a kernel object, so each may make its own. */
static bool take_build(void *state, const struct span *span)
{
	struct builds *builds = state;
	bool is_program = span->build.product == BUILD_OF_PROGRAM;
	const struct index_key *key = INDEX_KEY(NULL, span->build.hash, span->pid, is_program,
						is_program ? 0 : span->thread->number);
	uint64_t ticks = span->end - span->start;

	if (!index_find(&builds->is_made, key)) {
		if (builds->is_made.count < MOST_PRODUCTS)
			index_get(&builds->is_made, key);
		return true;
	}

	struct waste *waste = waste_of(builds->claims, &rebuild_rule, span->backend,
				       kernel_or_function(builds, span->name));

	waste->count++;
	waste->figures[PROGRAMS] += is_program;
	waste->figures[is_program ? PROGRAMS_NS : KERNELS_NS] += claims_ns(builds->claims, ticks);
	claim_call(builds->claims, waste, span->thread, span->start, 1, ticks);
	return true;
}

static struct span_consumer begin(struct claims *claims, UNUSED const struct trace *trace)
{
	struct builds *builds = allocate(sizeof(*builds));

	*builds = (struct builds){ claims,
				   { .value_size = sizeof(bool) },
				   { .value_size = sizeof(char *) } };
	return (struct span_consumer){ SPAN_BIT(SPAN_BUILD), 0, take_build, builds };
}

static const char *describe(const struct waste *waste)
{
	uint64_t programs = waste->figures[PROGRAMS];
	uint64_t kernels = waste->count - programs;
	const char *text = NULL;

	if (programs)
		text = format_text(
			"%s of a source that was built before, with the same options, took %s.",
			display_count(programs, "build", "builds"),
			display_time((double)waste->figures[PROGRAMS_NS]));
	if (kernels < LEAST_KERNEL_OBJECTS)
		return text;
	return join_text(
		text, " ",
		format_text("%s made again%s%s, which took %s.",
			    display_count(kernels, "kernel object was", "kernel objects were"),
			    programs ? "" : " for ", programs ? "" : waste_subjects(waste),
			    display_time((double)waste->figures[KERNELS_NS])));
}

const struct rule rebuild_rule = {
	.name = "rebuild",
	.fix = "Build each program and make each kernel object once, and keep them.",
	.begin = begin,
	.describe = describe,
};
