#pragma once

/* The C++ name behind a mangled one; any other name as it is. */
const char *demangle(const char *name);
