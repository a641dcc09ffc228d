/* Opens a backend when its API asks for the variable that names a tool, and lets it answer. */
#include "utils/intercept/getenv.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "utils/base/add_on.h"
#include "utils/base/objects.h"
#include "utils/record/backend.h"
#include "utils/record/names.h"
#include "utils/record/session.h"

static __typeof__(&getenv) next_getenv;

/* Allocators and sanitizers call getenv() as they start, when dlsym() is not yet safe. */
__attribute__((constructor)) static void find_next_getenv(void)
{
	__atomic_store_n(&next_getenv, (__typeof__(&getenv))next_definition("getenv"),
			 __ATOMIC_RELAXED);
}

/* What follows `start` in `text`, or NULL. For the same reason it is without strncmp(). */
static UNSANITIZED const char *after(const char *text, const char *start)
{
	while (*start && *start == *text)
		start++, text++;
	return *start ? NULL : text;
}

UNSANITIZED char *getenv_real_value(const char *name)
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

static NOT_INLINE char *answer_for(const struct answered_variable *variable, const char *name)
{
	int saved_errno = errno;
	const char *value = NULL;

	if (session_wants_backend(variable->backend)) {
		__typeof__(&thapi_backend_answer) answer =
			add_on_find(variable->library, "thapi_backend_answer");

		if (answer)
			value = answer(name);
		else
			name_remark("the backend %s recorded nothing: %s", variable->backend,
				    dlerror());
	}
	errno = saved_errno;
	return value ? (char *)value : getenv_real_value(name);
}

EXPORTED UNSANITIZED char *getenv(const char *name)
{
	for (const struct answered_variable *each = answered_variables; each->name; each++) {
		const char *rest = after(name, each->name);

		if (unlikely(rest && !*rest))
			return answer_for(each, name);
	}
	return getenv_real_value(name);
}
