#include "utils/events/lttng.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "utils/base/lock.h"
#include "utils/intercept/objects.h"
#include "utils/record/session.h"

const struct lttng_add_on *lttng;

static void *open_beside_tracer(void)
{
	struct object tracer;
	char *path;

	if (!object_at(lttng_open_if_wanted, &tracer) ||
	    asprintf(&path, "%.*s" LTTNG_ADD_ON_FILE, (int)(basename(tracer.path) - tracer.path),
		     tracer.path) < 0)
		return NULL;

	void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);

	free(path);
	return library;
}

/* Threads that come here together each open it, which the dynamic linker makes safe. */
void lttng_open_if_wanted(void)
{
	static bool tried;

	if (!session || session->transport != TRANSPORT_LTTNG ||
	    __atomic_load_n(&tried, __ATOMIC_ACQUIRE))
		return;

	int saved_errno = errno;
	void *library = open_beside_tracer();
	const struct lttng_add_on *found =
		library ? libc_dlsym(library, LTTNG_ADD_ON_SYMBOL) : NULL;

	if (!found)
		dprintf(STDERR_FILENO, "THAPI: the events of process %d are lost: %s\n", getpid(),
			dlerror());
	/* Under the lock, so that both halves of a fork see the same. */
	tracer_lock();
	lttng = found;
	tracer_unlock();
	__atomic_store_n(&tried, true, __ATOMIC_RELEASE);
	errno = saved_errno;
}
