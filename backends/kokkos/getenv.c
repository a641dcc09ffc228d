/*
 * Kokkos loads the tool that a variable names, but no setting of the environment is harmless: from
 * 3.7 on it warns of the one variable that earlier versions read, it warns of both if it cannot
 * load tools, and it aborts if the program then names a tool of its own. So the environment stays
 * as it is, and the question is answered when Kokkos asks it.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "backends/kokkos/offer.h"
#include "utils/base/add_on.h"
#include "utils/record/names.h"
#include "utils/record/session.h"

static __typeof__(&getenv) next_getenv;

/* Allocators and sanitizers call getenv() as they start, when dlsym() is not yet safe. */
__attribute__((constructor)) static void find_next_getenv(void)
{
	__atomic_store_n(&next_getenv, (__typeof__(&getenv))dlsym(RTLD_NEXT, "getenv"),
			 __ATOMIC_RELAXED);
}

/* What follows `start` in `text`, or NULL. For the same reason it is without strncmp(). */
static UNSANITIZED const char *after(const char *text, const char *start)
{
	while (*start && *start == *text)
		start++, text++;
	return *start ? NULL : text;
}

static UNSANITIZED char *real_value(const char *name)
{
	__typeof__(&getenv) next = __atomic_load_n(&next_getenv, __ATOMIC_RELAXED);

	if (next)
		return next(name);
	for (char **entry = environ; name[0] && entry && *entry; entry++) {
		const char *rest = after(*entry, name);

		if (rest && *rest == '=')
			return (char *)rest + 1;
	}
	return NULL;
}

static UNSANITIZED bool is_same(const char *text, const char *other)
{
	const char *rest = after(text, other);

	return rest && !*rest;
}

static NOT_INLINE char *offered_value(const char *name)
{
	int saved_errno = errno;
	const char *tool = NULL;

	if (session_wants_backend(SOURCE)) {
		__typeof__(&thapi_kokkos_offer) offer =
			add_on_find("libThapiKokkos.so", "thapi_kokkos_offer");

		if (offer)
			tool = offer(name, real_value(NEW_VARIABLE), real_value(OLD_VARIABLE));
		else
			name_remark("Kokkos was not recorded: %s", dlerror());
	}
	errno = saved_errno;
	return tool ? (char *)tool : real_value(name);
}

EXPORTED UNSANITIZED char *getenv(const char *name)
{
	if (unlikely(is_same(name, NEW_VARIABLE) || is_same(name, OLD_VARIABLE)))
		return offered_value(name);
	return real_value(name);
}
