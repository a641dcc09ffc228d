#pragma once

#include "xprof/model/compare/limits.h"

/* METRIC[:GLOB]=VALUE. A bad one ends iprof. */
struct limit limit_parse(const char *text);
