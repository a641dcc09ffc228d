/* What a call is for, as its backend's spec says. docs/generator.md explains each role. */
#pragma once

#include <stdbool.h>

enum role {
	ROLE_OTHER,
	ROLE_COMPILE,
	ROLE_ALLOCATE,
	ROLE_FREE,
	ROLE_SUBMIT,
	ROLE_TRANSFER,
	ROLE_WAIT,
	ROLE_POLL,
	ROLE_MESSAGE,
	ROLE_COLLECTIVE,
	ROLE_REGION,
};

/* `backend` is the name that runs store. It matches patterns, so ask once for each function. */
enum role role_of(const char *backend, const char *function);
const char *role_name(enum role role);
bool backend_has_role(const char *backend, enum role role);
