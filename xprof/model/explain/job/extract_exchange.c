/* An extract, as one process of a shared replay hands it to another. */
#include <errno.h>

#include "xprof/base/exchange.h"
#include "xprof/model/explain/job/extract.h"

#define LARGEST_BLOCK ((BLOCK_ROWS + 4) * sizeof(uint64_t) * MOST_COLUMNS)

static void exchange_series(struct series *series, struct exchange *exchange,
			    struct series_file *file)
{
	char bytes[LARGEST_BLOCK];

	series->file = file;
	EXCHANGE_ITEMS(exchange, series->blocks);
	FOR_EACH (block, series->blocks) {
		if (block->size > sizeof(bytes))
			exchange_give_up(exchange);
		if (!exchange->is_reading)
			series_file_read(file, block, bytes);
		exchange_bytes(exchange, bytes, block->size);
		if (exchange->is_reading)
			block->offset = series_file_add(file, bytes, block->size);
	}
}

void extract_exchange(struct extract *extract, struct exchange *exchange, struct series_file *file)
{
	EXCHANGE(exchange, *extract);
	exchange_text(exchange, &extract->hostname);
	exchange_text(exchange, &extract->backend_title);
	EXCHANGE_ITEMS(exchange, extract->activities);
	FOR_EACH (activity, extract->activities)
		exchange_text(exchange, &activity->name);
	EXCHANGE_ITEMS(exchange, extract->processes);
	FOR_EACH (process, extract->processes) {
		exchange_series(&process->commands, exchange, file);
		EXCHANGE_ITEMS(exchange, process->sent);
		EXCHANGE_ITEMS(exchange, process->totals);
	}
	EXCHANGE_ITEMS(exchange, extract->threads);
	FOR_EACH (thread, extract->threads) {
		exchange_series(&thread->segments, exchange, file);
		exchange_series(&thread->ends, exchange, file);
	}
	if (file->error) {
		errno = file->error;
		exchange_give_up(exchange);
	}
}
