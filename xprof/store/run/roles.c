#include "xprof/store/run/roles.h"

#include <fnmatch.h>
#include <string.h>

#include "generated/roles.h"
#include "utils/base/compiler.h"

static const struct rule {
	const char *backend;
	const char *pattern;
	enum role role;
} rules[] = { ROLE_RULES };

enum role role_of(const char *backend, const char *function)
{
	for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
		if (!strcmp(rule->backend, backend) && !fnmatch(rule->pattern, function, 0))
			return rule->role;
	return ROLE_OTHER;
}

const char *role_name(enum role role)
{
	static const char *const names[] = {
		[ROLE_OTHER] = "other",	      [ROLE_COMPILE] = "compile",
		[ROLE_ALLOCATE] = "allocate", [ROLE_FREE] = "free",
		[ROLE_SUBMIT] = "submit",     [ROLE_TRANSFER] = "transfer",
		[ROLE_WAIT] = "wait",	      [ROLE_POLL] = "poll",
		[ROLE_MESSAGE] = "message",   [ROLE_COLLECTIVE] = "collective",
		[ROLE_REGION] = "region",
	};

	return names[role];
}

bool backend_has_role(const char *backend, enum role role)
{
	for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
		if (rule->role == role && !strcmp(rule->backend, backend))
			return true;
	return false;
}
