/* configure --enable-sdt puts a SystemTap probe at each wrapper's entry and exit. */
#pragma once

#ifdef HAVE_CONFIG_H
#include "config.h"
#endif

#ifdef ENABLE_SDT
#define THAPI_USE_SDT
#include "headers/thapi_probe.h"
#define WRAPPER_PROBE THAPI_PROBE
#else
#define WRAPPER_PROBE(...)
#endif
