#include "utils/record/caveats.h"

#include <stdio.h>
#include <stdlib.h>

#include "utils/base/forks.h"
#include "utils/base/lock.h"
#include "utils/record/loss.h"
#include "utils/record/names.h"

static struct caveat *stored;

static void store(struct caveat *caveat)
{
	char *text;

	if (asprintf(&text, "%s %s", caveat->code, caveat->sentence) < 0) {
		loss_count(LOSS_MEMORY, 0);
		return;
	}
	caveat->record =
		name_add_gap(name_intern_api(text), caveat->is_loss ? GAP_CAVEAT_LOSS : GAP_CAVEAT);
	free(text);
	if (caveat->record) {
		caveat->next = stored;
		stored = caveat;
	}
}

void caveat_set(struct caveat *caveat, bool holds)
{
	if (__atomic_load_n(&caveat->holds, __ATOMIC_RELAXED) == holds)
		return;
	tracer_lock();
	__atomic_store_n(&caveat->holds, holds, __ATOMIC_RELAXED);
	if (!caveat->record)
		store(caveat);
	if (caveat->record)
		caveat->record->calls = holds;
	tracer_unlock();
}

static void reset_in_child(void)
{
	for (; stored; stored = stored->next) {
		stored->record = NULL;
		stored->holds = false;
	}
}
RESET_AFTER_FORK(reset_in_child);
