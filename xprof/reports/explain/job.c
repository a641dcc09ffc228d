/* The part of an explanation that crosses ranks. */
#include <sys/param.h>

#include "xprof/base/display.h"
#include "xprof/model/explain/job/job_explanation.h"
#include "xprof/reports/explain/text.h"

#define HOLDUPS_SHOWN 4
#define PAIRS_SHOWN 4
#define PATH_RANKS_SHOWN 3
#define LARGEST_MATRIX 8

static void print_times(const struct screen *screen, const struct job_explanation *job)
{
	static const char *const titles[CALL_TIMES] = { "waiting for another rank", "communicating",
							"starting and ending",
							"with partners that were not recorded" };
	uint64_t whole = 0;

	for (size_t i = 0; i < CALL_TIMES; i++)
		whole += job->times[i];
	fprintf(screen->stream, "Time in %s of %s, summed\n", job->backend_title,
		display_count(job->ranks.count, "rank", "ranks"));
	for (size_t i = 0; i < CALL_TIMES; i++)
		if (job->times[i] || i <= TIME_COMMUNICATING)
			print_share(screen, job->times[i], whole, titles[i]);
	fprintf(screen->stream,
		"  Load balance %.0f%%, communication efficiency %.0f%%, so parallel efficiency %.0f%%.\n\n",
		100 * job->load_balance, 100 * job->communication_efficiency,
		100 * job->load_balance * job->communication_efficiency);
}

static void print_holdups(const struct screen *screen, const struct job_explanation *job)
{
	uint64_t whole = job->times[TIME_WAITING];
	uint64_t rest = whole;

	if (!whole)
		return;
	fputs("Who waits for whom\n", screen->stream);
	FOR_EACH (holdup, job->holdups) {
		if (holdup == job->holdups.items + HOLDUPS_SHOWN ||
		    !is_worth_a_line(holdup->time, whole))
			break;
		rest -= holdup->time;
		print_long_share(screen, holdup->time, whole,
				 format_text("%s %s", job_waiters_text(holdup),
					     job_holdup_text(holdup, longest_name(screen))));
	}
	if (rest)
		print_share(screen, rest, whole, "(other waits)");
	fputc('\n', screen->stream);
}

/* Returns 0 for a job that has too many ranks for one. */
static uint32_t matrix_size(const struct job_explanation *job)
{
	uint32_t size = job->ranks.items[job->ranks.count - 1].rank + 1;

	FOR_EACH (pair, job->pairs)
		size = MAX(size, pair->destination + 1);
	return size <= LARGEST_MATRIX ? size : 0;
}

static void print_matrix(const struct screen *screen, const struct job_explanation *job,
			 uint32_t size)
{
	fprintf(screen->stream, "%10s", "from \\ to");
	for (uint32_t destination = 0; destination < size; destination++)
		fprintf(screen->stream, " %9u", destination);
	fputc('\n', screen->stream);
	FOR_EACH (source, job->ranks) {
		uint64_t bytes[LARGEST_MATRIX] = { 0 };
		bool has_messages[LARGEST_MATRIX] = { 0 };

		FOR_EACH (pair, job->pairs)
			if (pair->source == source->rank) {
				bytes[pair->destination] += pair->bytes;
				has_messages[pair->destination] = true;
			}
		fprintf(screen->stream, "%10u", source->rank);
		for (uint32_t i = 0; i < size; i++)
			fprintf(screen->stream, " %9s",
				has_messages[i] ? display_bytes((double)bytes[i]) : "-");
		fputc('\n', screen->stream);
	}
}

static void print_pairs(const struct screen *screen, const struct job_explanation *job)
{
	uint32_t size = matrix_size(job);

	if (!job->pairs.count)
		return;
	fprintf(screen->stream, "Who sends to whom: %s in %s%s\n",
		display_bytes((double)job->bytes),
		display_count(job->messages, "message", "messages"),
		size ? ""
		     : format_text("; the heaviest of %s",
				   display_count(job->pair_count, "pair", "pairs")));
	if (size)
		print_matrix(screen, job, size);
	for (size_t i = 0; !size && i < MIN(job->pairs.count, PAIRS_SHOWN); i++) {
		const struct job_pair *pair = &job->pairs.items[i];

		fprintf(screen->stream, "%10s %8s  from rank %u to rank %u, in %s\n",
			display_bytes((double)pair->bytes),
			display_share((double)pair->bytes, (double)job->bytes), pair->source,
			pair->destination, display_count(pair->messages, "message", "messages"));
	}
	fputc('\n', screen->stream);
}

void explanation_print_job(const struct screen *screen)
{
	const struct job_explanation *job = screen->explanation->job;

	print_times(screen, job);
	print_holdups(screen, job);
	print_pairs(screen, job);
}

void explanation_print_path_by_rank(const struct screen *screen)
{
	const struct explanation *explanation = screen->explanation;
	uint64_t whole = explanation->path_time;
	uint32_t size = 0;
	const char *list = NULL;

	FOR_EACH (part, explanation->parts)
		size = MAX(size, part->rank + 1);

	uint64_t *times = allocate((size + 1) * sizeof(*times));

	FOR_EACH (part, explanation->parts)
		times[part->rank] += part->time;
	for (int shown = 0; shown < PATH_RANKS_SHOWN; shown++) {
		uint32_t most = 0;

		for (uint32_t rank = 1; rank < size; rank++)
			most = times[rank] > times[most] ? rank : most;
		if (!is_worth_a_line(times[most], whole))
			break;
		list = join_text(list, ", ",
				 format_text("%.0f%% on rank %u",
					     100.0 * (double)times[most] / (double)whole, most));
		times[most] = 0;
	}
	if (list)
		fprintf(screen->stream, "  The path is %s.\n", list);
}
