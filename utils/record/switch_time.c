#include "utils/record/switch_time.h"

#include "utils/base/forks.h"
#include "utils/record/session.h"

enum { TASK_STORE = 1, TASK_BEGIN = 2, TASK_BEGIN_PAUSED = 4, TASK_UPDATE = 8, TASK_SET = 16 };

uint32_t toggle_state = TOGGLE_RECORDS | TOGGLE_SWITCH;

static struct switch_time counted;
static struct switch_time *stored;
static unsigned open_tasks;
static bool is_busy;

static void do_tasks(unsigned tasks)
{
	struct switch_time *place = __atomic_load_n(&stored, __ATOMIC_ACQUIRE);
	uint32_t state = __atomic_load_n(&toggle_state, __ATOMIC_SEQ_CST);

	if (!counted.is_in_use && tasks & (TASK_BEGIN | TASK_BEGIN_PAUSED)) {
		counted.is_in_use = true;
		counted.is_on = !(tasks & TASK_BEGIN_PAUSED);
	}
	if (tasks & (TASK_UPDATE | TASK_SET)) {
		switch_time_advance(&counted, &session->schedule, state / REMOTE_COUNT_UNIT,
				    clock_monotonic_ns());
		counted.is_on = !!(state & TOGGLE_SWITCH);
		counted.was_set |= !!(tasks & TASK_SET);
	}
	if (place)
		*place = counted;
}

/* If another thread, or interrupted code, is running tasks, it runs this one too. */
static void request(unsigned task)
{
	__atomic_fetch_or(&open_tasks, task, __ATOMIC_SEQ_CST);
	while (__atomic_load_n(&open_tasks, __ATOMIC_SEQ_CST) &&
	       !__atomic_exchange_n(&is_busy, true, __ATOMIC_SEQ_CST)) {
		do_tasks(__atomic_exchange_n(&open_tasks, 0, __ATOMIC_SEQ_CST));
		__atomic_store_n(&is_busy, false, __ATOMIC_SEQ_CST);
	}
}

void switch_time_begin(bool is_paused)
{
	request(is_paused ? TASK_BEGIN_PAUSED : TASK_BEGIN);
}

void switch_time_update(bool is_set_by_process)
{
	request(is_set_by_process ? TASK_SET : TASK_UPDATE);
}

void switch_time_store_in(struct switch_time *place)
{
	__atomic_store_n(&stored, place, __ATOMIC_RELEASE);
	request(TASK_STORE);
}

static void reset_in_child(void)
{
	stored = NULL;
	is_busy = false;
}
RESET_AFTER_FORK(reset_in_child);
