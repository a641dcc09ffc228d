#include "xprof/reports/html/colours.h"

const char *colour_of_call(const char *backend, enum role role)
{
	if (role != ROLE_OTHER && backend_has_role(backend, ROLE_MESSAGE))
		return "message";
	switch (role) {
	case ROLE_COMPILE:
		return "compile";
	case ROLE_ALLOCATE:
	case ROLE_FREE:
		return "allocate";
	case ROLE_SUBMIT:
		return "submit";
	case ROLE_TRANSFER:
		return "transfer";
	case ROLE_WAIT:
	case ROLE_POLL:
		return "wait";
	default:
		return "other";
	}
}

const char *colour_of_command(enum command_kind kind)
{
	return kind == COMMAND_KERNEL ? "kernel" : kind == COMMAND_TRANSFER ? "transfer" : "other";
}

const char *colour_of_name(const char *name, bool is_command, backend_list shown)
{
	FOR_EACH (backend, shown) {
		enum role role = role_of(backend->name, name);

		if (role != ROLE_OTHER)
			return colour_of_call(backend->name, role);
	}
	/* A command that is no kernel has the name of its call. */
	return is_command ? "kernel" : "other";
}
