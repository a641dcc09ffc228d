/* A rank's explanation, as one process of a shared replay hands it to another. Each pointer that
 * explainer_add_rank() follows must be passed here. */
#include "xprof/base/exchange.h"
#include "xprof/model/explain/explainer.h"

static void exchange_place(struct exchange *exchange, struct place *place)
{
	exchange_text(exchange, &place->range);
	exchange_text(exchange, &place->line);
}

void rank_explanation_exchange(struct rank_explanation *rank, struct exchange *exchange)
{
	struct explanation *explanation = &rank->explanation;

	EXCHANGE(exchange, *rank);
	EXCHANGE_ITEMS(exchange, explanation->devices);
	FOR_EACH (device, explanation->devices)
		exchange_text(exchange, &device->name);
	EXCHANGE_ITEMS(exchange, explanation->gaps);
	FOR_EACH (gap, explanation->gaps) {
		exchange_text(exchange, &gap->device);
		exchange_text(exchange, &gap->name);
		exchange_place(exchange, &gap->place);
	}
	EXCHANGE_ITEMS(exchange, explanation->parts);
	FOR_EACH (part, explanation->parts)
		exchange_text(exchange, &part->name);
	EXCHANGE_ITEMS(exchange, rank->wastes);
	FOR_EACH (waste, rank->wastes) {
		waste->rule = rule_in_place(waste->order);
		exchange_text(exchange, &waste->subject);
		exchange_text(exchange, &waste->backend);
		exchange_place(exchange, &waste->place);
	}
}
