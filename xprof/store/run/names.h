#pragma once

/* A stored name as reports show it: demangled, valid UTF-8, and kept until iprof exits. */
const char *name_for_report(const char *stored);
