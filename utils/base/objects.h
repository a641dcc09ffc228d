/* Questions to the dynamic linker about the loaded objects. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "utils/base/compiler.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker defines these in each library */
extern HIDDEN const char __ehdr_start[];
extern HIDDEN const char _etext[];
/* NOLINTEND(bugprone-reserved-identifier) */

struct object {
	const char *path; /* empty for the main program */
	uintptr_t start;
	uintptr_t end;
	bool address_is_code; /* set by object_at() */
	uintptr_t base;
	const void *dynamic;   /* its dynamic section */
	uintptr_t relro_start; /* what is made read-only after relocation */
	uintptr_t relro_end;
};

static inline bool object_contains(const struct object *object, const void *address)
{
	return (uintptr_t)address >= object->start && (uintptr_t)address < object->end;
}

bool object_at(const void *address, struct object *object) SHARED(object_at);
/* In load order, from the main program at 0. */
bool object_number(unsigned number, struct object *object) SHARED(object_number);
bool object_is_main_program(const void *address);
/* Changes whenever an object is unloaded. */
uint64_t objects_unloaded(void);
/* Grows whenever one is loaded or unloaded. */
uint64_t objects_changes(void);
/* In load order. Returns how many it filled in. */
size_t objects_list(struct object *objects, size_t most);

/* A new reference to the object, for libc_dlsym() and libc_dlclose(). */
void *object_open(const struct object *object);

/* The C library's functions, past our hooks and anybody else's. */
void *libc_dlsym(void *handle, const char *name) SHARED(libc_dlsym);
void libc_dlclose(void *handle);
/* The first definition in the global scope after the tracer's own. */
void *next_definition(const char *name);
/* Likewise, kept in `cache`, which starts as NULL. */
void *next_definition_once(void **cache, const char *name);
