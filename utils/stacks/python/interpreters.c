#include "utils/stacks/python/interpreters.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "utils/base/lock.h"
#include "utils/base/symbols.h"

/* It is bound only to what was loaded with the program, and so is never unloaded. */
extern char PyGILState_GetThisThreadState[] __attribute__((weak)) EXPORTED;

static struct interpreter *interpreters;
/* It is asked even where unwinding ends before its frames, as at generated code. */
static struct interpreter *permanent;

struct version {
	unsigned major, minor;
	bool is_preview; /* an alpha or a beta, whose layout may not be the final one */
};

/* Py_GetVersion writes to a static buffer, so the constant of later versions goes first. */
static struct version version_of(const struct object *object)
{
	const unsigned long *number = symbol_in(object, "Py_Version");
	const char *(*text)(void) = symbol_in(object, "Py_GetVersion");
	struct version version = { 0 };
	char *rest;

	if (number)
		return (struct version){ *number >> 24 & 0xff, *number >> 16 & 0xff,
					 (*number & 0xf0) < 0xc0 };
	if (!text)
		return version;
	version.major = (unsigned)strtoul(text(), &rest, 10);
	version.minor = *rest ? (unsigned)strtoul(rest + 1, &rest, 10) : 0;
	rest += strspn(rest, ".0123456789");
	version.is_preview = *rest == 'a' || *rest == 'b';
	return version;
}

/* Builds whose layout is not their version's. Each is told by a function that only it has. */
static const char *unusual_build(const struct object *object, struct version version)
{
	if (symbol_in(object, "_Py_DecRefShared"))
		return "a free-threaded build of ";
	if (symbol_in(object, "_Py_ForgetReference"))
		return "a --with-trace-refs build of ";
	return version.is_preview ? "a preview of " : NULL;
}

static void *symbol_or_older(const struct object *object, const char *name, const char *older)
{
	return symbol_in(object, name) ?: symbol_in(object, older);
}

static bool is_only_python(const struct object *object)
{
	const char *name = object->path[0] ? dynamic_name(object) : program_invocation_short_name;
	char program[1024] = "";

	/* A script's wrapper may have given the program any name. */
	if (!object->path[0] && readlink("/proc/self/exe", program, sizeof(program) - 1) > 0)
		name = basename(program);
	return !strncmp(name, "python", strlen("python")) ||
	       !strncmp(name, "libpython", strlen("libpython"));
}

static struct interpreter *describe(const struct object *object, void *state_of_this_thread)
{
	struct version version = version_of(object);
	const char *build = unusual_build(object, version);
	struct interpreter *found = malloc(sizeof(*found));
	char *sentence;

	if (!found)
		return NULL;
	*found = (struct interpreter){
		.object = *object,
		.has_other_code = !is_only_python(object),
		.code_type = symbol_in(object, "PyCode_Type"),
		.state_of_this_thread = state_of_this_thread,
		.state_with_gil = symbol_or_older(object, "PyThreadState_GetUnchecked",
						  "_PyThreadState_UncheckedGet"),
		.is_finalizing = symbol_or_older(object, "Py_IsFinalizing", "_Py_IsFinalizing"),
	};
	if (!build && found->code_type && found->state_with_gil && found->is_finalizing)
		found->layout = python_layout_of(version.major, version.minor);
	if (!found->layout &&
	    asprintf(
		    &sentence,
		    "stacks have the native frames of %sPython %u.%u, since iprof reads Python's own frames only in ordinary builds of CPython " PYTHON_VERSIONS_READ,
		    build ? build : "", version.major, version.minor) > 0)
		found->why_unreadable =
			(struct caveat){ .code = "python-frames", .sentence = sentence };
	return found;
}

static struct interpreter *interpreter_at(const void *address)
{
	struct interpreter *each = __atomic_load_n(&interpreters, __ATOMIC_ACQUIRE);

	while (each && (!object_contains(&each->object, address) ||
			__atomic_load_n(&each->is_gone, __ATOMIC_RELAXED)))
		each = each->next;
	return each;
}

void interpreters_examine(const struct object *object)
{
	void *state_of_this_thread = symbol_in(object, "PyGILState_GetThisThreadState");

	if (!state_of_this_thread || interpreter_at(state_of_this_thread))
		return;

	struct interpreter *found = describe(object, state_of_this_thread);

	tracer_lock();
	if (found && !interpreter_at(state_of_this_thread)) {
		found->next = interpreters;
		__atomic_store_n(&interpreters, found, __ATOMIC_RELEASE);
	} else if (found) {
		free((void *)found->why_unreadable.sentence);
		free(found);
	}
	tracer_unlock();
}

void interpreters_start(void)
{
	struct object object;

	if (!object_at(PyGILState_GetThisThreadState, &object))
		return;
	interpreters_examine(&object);
	__atomic_store_n(&permanent, interpreter_at(PyGILState_GetThisThreadState),
			 __ATOMIC_RELEASE);
}

void interpreters_forget(const struct object *object)
{
	struct interpreter *gone = interpreter_at((const void *)object->start);

	if (gone)
		__atomic_store_n(&gone->is_gone, true, __ATOMIC_RELAXED);
}

const struct interpreter *interpreter_under(void *const *addresses, unsigned count)
{
	if (likely(!__atomic_load_n(&interpreters, __ATOMIC_RELAXED)))
		return NULL;

	struct interpreter *found = NULL;

	for (unsigned i = 0; i < count && !found; i++)
		found = interpreter_at(addresses[i]);
	if (found && found->why_unreadable.sentence)
		caveat_set(&found->why_unreadable, true);
	found = found ? found : __atomic_load_n(&permanent, __ATOMIC_ACQUIRE);
	return found && found->layout ? found : NULL;
}
