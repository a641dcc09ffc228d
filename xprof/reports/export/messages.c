/* A row for each end of a message, which names the other end. */
#include "xprof/model/messages/pairing.h"
#include "xprof/reports/export/state.h"

void export_add_message(struct export_rank *rank, const struct span *span)
{
	struct exporter *exporter = rank->exporter;
	const struct span_message *message = &span->message;
	int64_t start = export_ns(rank, span->start);
	int64_t end = export_ns(rank, span->end);
	struct message_end pairable = { .message = *message,
					.ns = (uint64_t)(span->kind == SPAN_SEND ? start : end),
					.is_receive = span->kind == SPAN_RECEIVE };

	if (!exporter->pairing)
		exporter->pairing = pairing_create();
	if (span->kind == SPAN_CANCELLED_SEND) {
		pairing_cancel(exporter->pairing, &pairable);
		return;
	}
	pairable.place = (uint64_t)++exporter->last_message;
	pairing_add(exporter->pairing, &pairable);
	/* A communicator is a hash, of which 53 bits still fit a spreadsheet's or pandas' floats.
	 */
	SQL_ROWS_ADD(exporter->messages, exporter->last_message, export_thread(rank, span)->id,
		     export_name(exporter, pairable.is_receive ? "receive" : "send"), start,
		     end - start, message->source, message->destination, message->tag,
		     message->communicator ? (int64_t)(message->communicator % (1ull << 53))
					   : SQL_NULL,
		     (int64_t)span->bytes);
}

static void add_pair(const struct message_end *send, const struct message_end *receive, void *pairs)
{
	if (!send || !receive)
		return;
	SQL_ROWS_ADD(pairs, (int64_t)send->place, (int64_t)receive->place);
	SQL_ROWS_ADD(pairs, (int64_t)receive->place, (int64_t)send->place);
}

const char *export_pair_messages(struct exporter *exporter)
{
	struct database *database = exporter->database;

	database_execute(database, "CREATE TEMP TABLE pairs (one, other)", NULL);

	const char *problem = pairing_finish(exporter->pairing, add_pair,
					     database_rows(database, "pairs", "one, other"));
	struct progress progress = progress_start_of("storing the pairs of messages", 1);

	/* Pairs come in no order. With the index, the rows are changed in theirs. */
	progress_step(&progress);
	database_execute(
		database,
		"CREATE INDEX pairs_in_order ON pairs (one, other);"
		"UPDATE message_rows SET partner = (SELECT other FROM pairs WHERE one = +message_rows.id)",
		&progress);
	progress_finish(&progress);
	return problem;
}
