#include "utils/device/filter.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "utils/base/add_on.h"
#include "utils/device/kernel_names.h"
#include "utils/format/demangle.h"
#include "utils/record/names.h"

struct demangling {
	demangler *demangle;
	const char *name;
	char *result;
};

static void *demangle_job(void *data)
{
	struct demangling *job = data;

	job->result = job->demangle(job->name);
	return NULL;
}

/* In a thread of its own, since the caller's stack may be small. That must get no signal. */
static bool demangle_in_thread(struct demangling *job)
{
	pthread_attr_t attributes;
	pthread_t thread;
	sigset_t all;
	sigset_t given;
	int cancel_state;

	sigfillset(&all);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, DEMANGLE_STACK_SIZE);
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	pthread_sigmask(SIG_SETMASK, &all, &given);

	bool started = !pthread_create(&thread, &attributes, demangle_job, job);

	pthread_sigmask(SIG_SETMASK, &given, NULL);
	if (started)
		pthread_join(thread, NULL);
	pthread_setcancelstate(cancel_state, NULL);
	pthread_attr_destroy(&attributes);
	return started;
}

static char *demangled(const char *name)
{
	if (strncmp(name, "_Z", 2) != 0)
		return NULL;

	struct demangling job = { (demangler *)add_on_find(DEMANGLE_ADD_ON_FILE, "thapi_demangle"),
				  name, NULL };

	if (!job.demangle || !demangle_in_thread(&job))
		name_remark("kernels were filtered by their mangled names: %s",
			    job.demangle ? "no thread could be started" : dlerror());
	return job.result;
}

static bool keeps_kernel(struct name *name)
{
	struct scope *scope = &session->scope;
	enum filter_result filter_result = name_filter_result(name);

	if (filter_result == FILTER_UNDECIDED) {
		bool has_globs =
			scope_has(scope, GLOB_KERNELS) || scope_has(scope, GLOB_EXCLUDED_KERNELS);
		char *text = has_globs ? demangled(name_text(name)) : NULL;

		filter_result = scope_keeps_kernel(scope, text ? text : name_text(name))
					? FILTER_KEPT
					: FILTER_DROPPED;
		name_set_filter_result(name, filter_result);
		free(text);
	}
	return filter_result == FILTER_KEPT;
}

bool filter_keeps(const struct command *command)
{
	if (command->kind == COMMAND_TRANSFER)
		return scope_keeps_transfer(&session->scope, command->direction, command->bytes);
	return command->kind != COMMAND_KERNEL || keeps_kernel(command->name);
}

bool filter_may_keep_kernel(const void *handle)
{
	const struct name *name = kernel_name_if_known(handle);

	return !name || name_filter_result(name) != FILTER_DROPPED;
}
