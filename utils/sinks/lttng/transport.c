#include "utils/sinks/lttng/transport.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "utils/base/add_on.h"
#include "utils/base/lock.h"
#include "utils/format/packets.h"
#include "utils/record/loss.h"
#include "utils/record/session.h"

const struct lttng_add_on *lttng;
/* By the high bits of an event's id. */
static lttng_emitter *emitters[1 + BACKEND_COUNT];
static bool tried[1 + BACKEND_COUNT];

static void *load(const char *api, const char *symbol)
{
	char file[64];

	snprintf(file, sizeof(file), LTTNG_ADD_ON_FILE, api);

	void *found = add_on_find(file, symbol);

	if (!found)
		dprintf(STDERR_FILENO, "THAPI: events of process %d are lost: %s\n", getpid(),
			dlerror());
	return found;
}

static void open_once(unsigned index, const char *api)
{
	if (__atomic_load_n(&tried[index], __ATOMIC_ACQUIRE))
		return;
	emitters[index] = (lttng_emitter *)load(api, "thapi_lttng_emit");
	if (!index && emitters[0]) {
		const struct lttng_add_on *found = load(api, "thapi_lttng_add_on");

		/* Under the lock, so that it does not start in the midst of a fork. */
		tracer_lock();
		lttng = found;
		tracer_unlock();
	}
	__atomic_store_n(&tried[index], true, __ATOMIC_RELEASE);
}

void lttng_open_if_wanted(const struct backend *backend)
{
	int saved_errno = errno;

	if (session->transport != TRANSPORT_LTTNG)
		return;
	open_once(0, "tracer");
	if (backend && lttng)
		open_once(1 + backend->index, backend->api);
	errno = saved_errno;
}

void lttng_emit(const struct lttng_record *record)
{
	lttng_emitter *emit = emitters[record->id >> BACKEND_EVENT_SHIFT];

	if (!emit)
		loss_count(LOSS_LTTNG_ADD_ON, 0);
	else if (!emit(record, record->id & ((1 << BACKEND_EVENT_SHIFT) - 1)))
		loss_count(LOSS_LTTNG_SESSION, 0);
}
