/* Ranges that a C++ library has named with typeid(), such as a kernel that has no label. */
#pragma once

/* For "DOMAIN:TYPE" or "DOMAIN:TYPE/TYPE", a copy with the types demangled. Otherwise NULL. */
const char *type_names_demangled(const char *range);
