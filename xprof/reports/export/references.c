/* What the large tables refer to by a number. */
#include "xprof/reports/export/state.h"
#include "xprof/store/run/queue_names.h"

int64_t export_name(struct exporter *exporter, const char *stored)
{
	int64_t *id = index_get(&exporter->names, TEXT_KEY(stored));

	if (!*id) {
		*id = ++exporter->last_name;
		DATABASE_RUN(exporter->database, "INSERT INTO names VALUES (?, ?)",
			     SQL_INTEGER(*id), SQL_TEXT(name_for_report(stored)));
	}
	return *id;
}

int64_t export_thread_id(struct export_rank *rank, uint32_t pid, uint32_t tid)
{
	const struct run *run = rank->trace->run;
	int64_t *id = index_get_by_word(&rank->thread_ids, (uint64_t)pid << 32 | tid);

	if (!*id) {
		*id = ++rank->exporter->last_thread;
		DATABASE_RUN(rank->exporter->database,
			     "INSERT INTO threads VALUES (?, ?, ?, ?, ?, ?, ?)", SQL_INTEGER(*id),
			     SQL_INTEGER(rank->rank), SQL_INTEGER(pid), SQL_INTEGER(tid),
			     SQL_TEXT(run_thread_name(run, pid, tid)),
			     SQL_TEXT(run_program_name(run, pid)),
			     SQL_TEXT(run->description.hostname));
	}
	return *id;
}

struct export_thread *export_thread(struct export_rank *rank, const struct span *span)
{
	struct export_thread *thread = span_state_of(&rank->threads, span->thread->number);

	if (!thread->id || thread->tid != span->tid) {
		thread->id = export_thread_id(rank, span->pid, span->tid);
		thread->tid = span->tid;
		thread->sums.value_size = sizeof(struct running_sum);
	}
	return thread;
}

int64_t export_function(struct export_rank *rank, const struct span *call)
{
	int64_t *id = &rank->functions[call->call.function->index];

	if (!*id) {
		*id = ++rank->exporter->last_function;
		DATABASE_RUN(rank->exporter->database, "INSERT INTO functions VALUES (?, ?, ?, ?)",
			     SQL_INTEGER(*id), SQL_TEXT(call->backend), SQL_TEXT(call->name),
			     SQL_TEXT(role_name(span_role(call))));
	}
	return *id;
}

int64_t export_queue(struct export_rank *rank, const struct span *span)
{
	const struct span_command *command = &span->command;
	const char *name =
		queue_names_find(rank->trace->run, span->pid, command->queue, command->call_start);
	int64_t *id = index_get(&rank->queues,
				INDEX_KEY(name, span->pid, command->subdevice, command->queue));

	if (!*id) {
		*id = ++rank->exporter->last_queue;
		DATABASE_RUN(rank->exporter->database, "INSERT INTO queues VALUES (?, ?, ?, ?, ?)",
			     SQL_INTEGER(*id), SQL_TEXT(command->device_name),
			     SQL_INTEGER(command->subdevice), SQL_INTEGER(command->queue),
			     SQL_TEXT(name));
	}
	return *id;
}

static void add_frame(struct export_rank *rank, uint32_t pid, int64_t stack, size_t depth,
		      const struct frame *frame)
{
	bool has_line = frame->file && frame->file[0];

	DATABASE_RUN(rank->exporter->database,
		     "INSERT INTO stacks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
		     SQL_INTEGER(rank->rank), SQL_INTEGER(pid), SQL_INTEGER(stack),
		     SQL_INTEGER(depth), SQL_TEXT(frame->function), SQL_TEXT(frame->library),
		     SQL_TEXT(has_line ? frame->file : NULL),
		     SQL_INTEGER(has_line ? (int64_t)frame->line : SQL_NULL),
		     SQL_INTEGER(frame->is_inlined));
}

int64_t export_stack(struct export_rank *rank, const struct span *span)
{
	if (!span->stack)
		return SQL_NULL;

	int64_t *id = index_get(&rank->stacks, INDEX_KEY(NULL, span->pid, span->stack));

	if (*id)
		return *id;

	const struct stack *stack = stacks_find(rank->trace->run->stacks, span->stack);
	size_t count = stack->frames.count;

	*id = ++rank->exporter->last_stack;
	for (size_t depth = 0; depth < count; depth++)
		add_frame(rank, span->pid, *id, depth, stack->frames.items[count - 1 - depth]);
	if (stack->is_cut)
		add_frame(rank, span->pid, *id, count,
			  &(struct frame){ .function = CUT_STACK_MARK });
	return *id;
}
