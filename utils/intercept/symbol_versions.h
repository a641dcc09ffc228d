/* Tells a runtime that the headers fit from one of another major version, by its symbol version. */
#pragma once

#include "utils/intercept/backend.h"

bool symbol_version_is_foreign(const struct backend *backend, const void *address);
/* Makes the run say which loaded runtimes the chosen backends step aside for. */
void symbol_versions_note_foreign(void);
