#pragma once

/* A stored name as reports show it: a copy that is demangled, and valid UTF-8. */
const char *name_for_report(const char *stored);
