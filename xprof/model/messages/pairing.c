#include "xprof/model/messages/pairing.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "utils/base/compiler.h"
#include "xprof/base/files.h"
#include "xprof/base/progress.h"

#define PART_BITS 7
#define ENDS_IN_MEMORY 1024 /* of each part */

struct part {
	struct message_end *latest; /* those that are not in the file */
	size_t count, stored;
	int file; /* valid once some are stored */
};

struct pairing {
	struct arena *arena;
	struct part parts[1 << PART_BITS];
	ARRAY(struct message_end) cancellations;
	int error;
};

struct pairing *pairing_create(void)
{
	struct arena *arena = arena_create();

	USE_ARENA(arena);
	struct pairing *pairing = allocate(sizeof(*pairing));

	pairing->arena = arena;
	return pairing;
}

static struct part *part_of(struct pairing *pairing, const struct span_message *message)
{
	uint64_t hash = message->communicator;
	const uint64_t words[] = { (uint64_t)message->source, (uint64_t)message->destination,
				   (uint64_t)message->tag, message->number };

	for (size_t i = 0; i < COUNT_OF(words); i++)
		hash = (hash + words[i]) * 0x9e3779b97f4a7c15;
	return &pairing->parts[hash >> (64 - PART_BITS)];
}

static bool store(struct part *part)
{
	size_t size = sizeof(*part->latest);

	if (!part->stored && (part->file = file_temporary()) < 0)
		return false;
	if (!file_write_at(part->file, (const char *)part->latest, part->count * size,
			   part->stored * size))
		return false;
	part->stored += part->count;
	part->count = 0;
	return true;
}

void pairing_add(struct pairing *pairing, const struct message_end *end)
{
	USE_ARENA(pairing->arena);
	struct part *part = part_of(pairing, &end->message);

	if (!part->latest)
		part->latest = allocate(ENDS_IN_MEMORY * sizeof(*end));
	if (part->count == ENDS_IN_MEMORY && !pairing->error && !store(part))
		pairing->error = errno;
	if (part->count < ENDS_IN_MEMORY)
		part->latest[part->count++] = *end;
}

void pairing_cancel(struct pairing *pairing, const struct message_end *end)
{
	USE_ARENA(pairing->arena);

	ARRAY_APPEND(pairing->cancellations, *end);
}

/* A channel is a communicator, a source, a destination and a tag. */
static int compare_channels(const struct span_message *a, const struct span_message *b)
{
	if (a->communicator != b->communicator)
		return COMPARE(a->communicator, b->communicator);
	if (a->source != b->source)
		return COMPARE(a->source, b->source);
	return a->destination != b->destination ? COMPARE(a->destination, b->destination)
						: COMPARE(a->tag, b->tag);
}

static int compare_messages(const struct message_end *a, const struct message_end *b)
{
	return a->message.number != b->message.number
		       ? COMPARE(a->message.number, b->message.number)
		       : compare_channels(&a->message, &b->message);
}

static int by_message_side_and_time(const void *left, const void *right)
{
	const struct message_end *a = left;
	const struct message_end *b = right;
	int order = compare_messages(a, b);

	if (order)
		return order;
	return a->is_receive != b->is_receive ? COMPARE(a->is_receive, b->is_receive)
					      : COMPARE(a->ns, b->ns);
}

/* Takes out the sends that a cancellation concerns. Returns how many ends are left. */
static size_t without_cancelled(const struct pairing *pairing, struct message_end *ends,
				size_t count, pair_visitor *visit, void *context)
{
	FOR_EACH (cancelled, pairing->cancellations)
		for (struct message_end *end = ends + count; end-- > ends;) {
			if (end->is_receive || end->ns > cancelled->ns ||
			    end->message.number < cancelled->message.number ||
			    compare_channels(&end->message, &cancelled->message))
				continue;
			if (end->message.number > cancelled->message.number)
				visit(end, NULL, context);
			*end = ends[--count];
		}
	return count;
}

/* For ends with the same number on one channel: first the sends, and then the receives. There are
 * several of each if a run has several launches, which can be told apart if they took turns. */
static bool can_pair(const struct message_end *ends, size_t count)
{
	size_t sends = count / 2;

	if (!ends->message.communicator || !ends->message.number || count % 2 ||
	    ends[sends - 1].is_receive || !ends[sends].is_receive)
		return false;
	for (size_t i = 1; i < sends; i++)
		if (ends[i].ns < ends[sends + i - 1].ns)
			return false;
	return true;
}

static void pair_sorted(const struct message_end *ends, size_t count, pair_visitor *visit,
			void *context)
{
	for (size_t alike; count; ends += alike, count -= alike) {
		for (alike = 1; alike < count && !compare_messages(ends, ends + alike);)
			alike++;
		if (can_pair(ends, alike))
			for (size_t i = 0; i < alike / 2; i++)
				visit(&ends[i], &ends[alike / 2 + i], context);
		else
			for (const struct message_end *end = ends; end < ends + alike; end++)
				visit(end->is_receive ? NULL : end, end->is_receive ? end : NULL,
				      context);
	}
}

static void pair_part(struct pairing *pairing, const struct part *part, pair_visitor *visit,
		      void *context)
{
	size_t count = part->stored + part->count;
	size_t stored_size = part->stored * sizeof(struct message_end);
	struct message_end *ends = malloc(count * sizeof(*ends));

	if (!ends)
		out_of_memory();
	memcpy(ends + part->stored, part->latest, part->count * sizeof(*ends));
	errno = EIO;
	if (part->stored && pread(part->file, ends, stored_size, 0) != (ssize_t)stored_size) {
		pairing->error = errno;
		count = 0;
	}
	count = without_cancelled(pairing, ends, count, visit, context);
	qsort(ends, count, sizeof(*ends), by_message_side_and_time);
	pair_sorted(ends, count, visit, context);
	free(ends);
	if (part->stored)
		close(part->file);
}

const char *pairing_finish(struct pairing *pairing, pair_visitor *visit, void *context)
{
	struct progress progress = progress_start_of("pairing messages", COUNT_OF(pairing->parts));

	for (size_t i = 0; i < COUNT_OF(pairing->parts); i++) {
		progress_step(&progress);
		if (pairing->parts[i].count)
			pair_part(pairing, &pairing->parts[i], visit, context);
	}
	progress_finish(&progress);

	int error = pairing->error;

	arena_free(pairing->arena);
	return error ? file_temporary_problem(error) : NULL;
}
