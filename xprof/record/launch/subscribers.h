#pragma once

#include "xprof/record/settings.h"

/*
 * Checks the plugins of --subscriber and THAPI_SUBSCRIBERS, and leaves their full paths in that
 * variable. Returns whether there are any. A bad one ends iprof.
 */
bool subscribers_prepare(const struct record_settings *settings);
