/* What kind of time something is, as one of the colours that page.css names. */
#pragma once

#include "utils/format/counters.h"
#include "xprof/store/run/backends.h"
#include "xprof/store/run/roles.h"

const char *colour_of_call(const char *backend, enum role role);
const char *colour_of_command(enum command_kind kind);
/* For a call or a command of which only the name is left. */
const char *colour_of_name(const char *name, bool is_command, backend_list shown);
