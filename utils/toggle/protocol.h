/*
 * What libThapi.so and the preloaded library know of each other. Each refers to the other's symbol
 * weakly. Programs keep the libThapi.so that they were linked with, so this never changes.
 */
#pragma once

#include "utils/base/compiler.h"

enum toggle_request { TOGGLE_LIBRARY_LOADED, TOGGLE_START, TOGGLE_STOP };

/* In the preloaded library. */
EXPORTED void thapi_tracer_toggle(enum toggle_request request);
/* In libThapi.so; only its presence matters. */
extern EXPORTED const char thapi_toggle_library;
