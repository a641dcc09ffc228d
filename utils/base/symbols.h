/* Reads a loaded object's dynamic section. Unlike the dynamic linker, this runs no constructor. */
#pragma once

#include <link.h>

#include "utils/base/objects.h"

/* What the entry with this tag points to, or NULL; and its number, or 0. */
const void *dynamic_table(const struct object *object, long tag);
uintptr_t dynamic_number(const struct object *object, long tag);
/* The name of the object's nth dependency, or NULL. */
const char *dynamic_needed(const struct object *object, unsigned number);
/* Its soname, or else the name of its file. */
const char *dynamic_name(const struct object *object);
/* The object's own definition, or NULL. */
void *symbol_in(const struct object *object, const char *name) SHARED(symbol_in);
