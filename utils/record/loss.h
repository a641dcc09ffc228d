/* Every loss goes through here. It makes the run incomplete, and the report names its cause. */
#pragma once

#include "utils/base/compiler.h"
#include "utils/format/losses.h"

/*
 * `error` is an errno, or 0. It takes no lock, allocates nothing and keeps errno, so a signal
 * handler or a forked child may call it. Outside iprof it does nothing.
 */
void loss_count(enum loss_cause cause, int error) SHARED(loss_count);
/* Takes back one that was counted in advance, and is not of a record. */
void loss_withdraw(enum loss_cause cause, int error);
