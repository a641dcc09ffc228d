/* The hooks that spec.yaml names. */
#pragma once

#include "generated/abacus_functions.h"
#include "utils/intercept/call.h"

void abacus_submitted(const struct call *call, const char *name, const abacus_job *job);
void abacus_waited(void);
