/* The tool that an OpenMP runtime starts. The program's own tool runs outside of what is timed. */
#include <errno.h>

#include "backends/omp/device_work.h"
#include "backends/omp/other_tool.h"
#include "generated/ompt_functions.h"
#include "utils/base/thread_exit.h"
#include "utils/intercept/reported.h"
#include "utils/record/caveats.h"

#define BACKEND (&ompt_backend)
#define WORD(pointer) ((uintptr_t)(pointer))

/* A program that offloads nothing then leaves no trace of this backend. */
static bool is_started(void)
{
	return likely(ompt_backend.enabled) || reported_start(BACKEND);
}

/* The spec lists the kinds in the order of their numbers. These give -1 for a later OpenMP's. */

static int function_of_region(int kind)
{
	int plain = kind & ~OMPT_REGION_NOWAIT;

	if (plain < OMPT_REGION_TARGET || plain > OMPT_REGION_UPDATE)
		return -1;
	return (kind == plain ? ID_ompt_callback_target_emi_target
			      : ID_ompt_callback_target_emi_nowait) +
	       plain - OMPT_REGION_TARGET;
}

static int function_of_data_op(int kind)
{
	int plain = kind & ~OMPT_ASYNC;

	if (plain < OMPT_ALLOC || plain > (kind == plain ? OMPT_DISASSOCIATE : OMPT_DELETE))
		return -1;
	return (kind == plain ? ID_ompt_callback_target_data_op_emi_alloc
			      : ID_ompt_callback_target_data_op_emi_alloc_async) +
	       plain - OMPT_ALLOC;
}

static bool is_recordable(int function, const char *what, int kind)
{
	if (unlikely(function < 0) && is_started() && toggle_is_on())
		name_remark("OpenMP's %s of kind %d are not known, and were not recorded", what,
			    kind);
	return function >= 0 && is_started();
}

static void on_target(int kind, int endpoint, int device, void *task, void *target_task,
		      uint64_t *target, const void *code)
{
	int function = function_of_region(kind);
	bool records = is_recordable(function, "target regions", kind);

	if (endpoint == OMPT_END && records) {
		reported_end(BACKEND, function, 0);
		device_work_end_region();
	}
	if (unlikely(other_tool)) {
		PASS_ON(OMPT_TARGET_EMI, on_target, kind, endpoint, device, task, target_task,
			target, code);
		other_tool_give_old_target(kind, endpoint, device, task, target, code);
	}
	if (endpoint == OMPT_END || !records)
		return;
	if (endpoint == OMPT_BEGIN)
		device_work_begin_region(device, code);
	REPORTED_BEGIN(BACKEND, function, device, WORD(task), WORD(target_task), WORD(target),
		       WORD(code));
	if (endpoint != OMPT_BEGIN)
		reported_end(BACKEND, function, 0);
}

static void end_data_op(int function, const struct data_op *op)
{
	const struct call *call = reported_end(BACKEND, function, op->destination);
	int saved_errno = errno;

	if (call)
		device_work_end_data_op(call, op);
	errno = saved_errno;
}

static void on_data_op(int endpoint, void *target_task, uint64_t *target, void *id, int kind,
		       void *source, int source_device, void *destination, int destination_device,
		       size_t bytes, const void *code)
{
	int function = function_of_data_op(kind);
	bool records = is_recordable(function, "data operations", kind);
	const struct data_op op = { kind & ~OMPT_ASYNC, WORD(source),	    WORD(destination),
				    source_device,	destination_device, bytes };

	if (endpoint == OMPT_END && records)
		end_data_op(function, &op);
	if (unlikely(other_tool)) {
		PASS_ON(OMPT_DATA_OP_EMI, on_data_op, endpoint, target_task, target, id, kind,
			source, source_device, destination, destination_device, bytes, code);
		if (endpoint & OMPT_BEGIN)
			other_tool_give_old_data_op(target, kind, source, source_device,
						    destination, destination_device, bytes, code);
	}
	if (endpoint == OMPT_END || !records)
		return;
	device_work_begin_data_op(&op);
	REPORTED_BEGIN(BACKEND, function, WORD(target_task), WORD(target), WORD(id), WORD(source),
		       source_device, WORD(destination), destination_device, bytes, WORD(code));
	if (endpoint != OMPT_BEGIN)
		end_data_op(function, &op);
}

static void end_submit(void)
{
	const struct call *call = reported_end(BACKEND, ID_ompt_callback_target_submit_emi, 0);
	int saved_errno = errno;

	if (call)
		device_work_end_kernel(call);
	errno = saved_errno;
}

static void on_submit(int endpoint, uint64_t *target, void *id, unsigned teams)
{
	if (endpoint == OMPT_END)
		end_submit();
	if (unlikely(other_tool)) {
		PASS_ON(OMPT_SUBMIT_EMI, on_submit, endpoint, target, id, teams);
		if (endpoint & OMPT_BEGIN)
			other_tool_give_old_submit(target, teams);
	}
	if (endpoint == OMPT_END || !is_started())
		return;
	REPORTED_BEGIN(BACKEND, ID_ompt_callback_target_submit_emi, WORD(target), WORD(id), teams);
	if (endpoint != OMPT_BEGIN)
		end_submit();
}

static void on_device(int number, const char *type, void *device, ompt_lookup *lookup,
		      const char *documentation)
{
	int saved_errno = errno;

	device_work_add_device(number, type);
	errno = saved_errno;
	PASS_ON(OMPT_DEVICE_INITIALIZE, on_device, number, type, device, lookup, documentation);
}

static void on_parallel_begin(void *task, const void *frame, void *parallel, unsigned threads,
			      int flags, const void *code)
{
	PASS_ON(OMPT_PARALLEL_BEGIN, on_parallel_begin, task, frame, parallel, threads, flags,
		code);
	if (is_started())
		REPORTED_BEGIN(BACKEND, ID_ompt_callback_parallel, WORD(task), WORD(parallel),
			       threads, (unsigned)flags, WORD(code));
}

static void on_parallel_end(void *parallel, void *task, int flags, const void *code)
{
	reported_end(BACKEND, ID_ompt_callback_parallel, 0);
	PASS_ON(OMPT_PARALLEL_END, on_parallel_end, parallel, task, flags, code);
}

/* omp_control_tool() returns what it does untraced. */
static int on_control(uint64_t command, uint64_t modifier, void *argument, const void *code)
{
	__typeof__(on_control) *theirs = other_callbacks[OMPT_CONTROL_TOOL];

	if ((command == OMPT_START || command == OMPT_PAUSE) && is_started())
		toggle_from_profiler_api(command == OMPT_START);
	if (theirs)
		return theirs(command, modifier, argument, code);
	return other_tool ? OMPT_NO_CALLBACK : OMPT_NO_TOOL;
}

static struct ompt_tool *displaced;

static int initialize(ompt_lookup *lookup, int initial_device, UNUSED uint64_t *data)
{
	static void *callbacks[OMPT_CALLBACK_LIMIT];
	ompt_set_callback *set = lookup("ompt_set_callback");

	callbacks[OMPT_TARGET_EMI] = on_target;
	callbacks[OMPT_DATA_OP_EMI] = on_data_op;
	callbacks[OMPT_SUBMIT_EMI] = on_submit;
	callbacks[OMPT_DEVICE_INITIALIZE] = on_device;
	callbacks[OMPT_CONTROL_TOOL] = on_control;
	if (session->mode == MODE_FULL) {
		callbacks[OMPT_PARALLEL_BEGIN] = on_parallel_begin;
		callbacks[OMPT_PARALLEL_END] = on_parallel_end;
	}
	for (int which = 0; set && which < OMPT_CALLBACK_LIMIT; which++)
		if (callbacks[which])
			set(which, callbacks[which]);
	other_tool_initialize(displaced, callbacks, lookup, initial_device);
	return 1;
}

static void note_early_end(UNUSED void *unused)
{
	static struct caveat ended = {
		.code = "omp-ended",
		.sentence =
			"OpenMP's runtime stopped reporting before the program ended, as it does at a hard pause, so any later constructs are missing",
	};

	caveat_set(&ended, true);
}

static void finalize(UNUSED uint64_t *data)
{
	/* As a rule the runtime ends in an exit handler, and then this has no effect. */
	if (ompt_backend.enabled)
		at_thread_exit(note_early_end);
	other_tool_finalize();
}

EXPORTED ompt_starter ompt_start_tool;

struct ompt_tool *ompt_start_tool(unsigned version, const char *runtime)
{
	static struct ompt_tool own = { initialize, finalize, 0 };
	static THREAD_LOCAL bool is_searching;
	bool is_inner = is_searching;
	int saved_errno = errno;

	is_searching = true;

	struct ompt_tool *other = other_tool_start(version, runtime, __builtin_return_address(0));
	bool is_wanted = !is_inner && session_wants_backend(ompt_backend.name);

	is_searching = is_inner;
	errno = saved_errno;
	if (!is_wanted)
		return other;
	displaced = other;
	return &own;
}
