#include "xprof/json_input.h"

#include <stdlib.h>

#include "xprof/memory.h"

#define MAX_TREE_MIB 64
#define ALLOCATION_OVERHEAD 16

static size_t spent;
static void *(*source)(size_t size);

static void *within_budget(size_t size)
{
	spent += size + ALLOCATION_OVERHEAD;
	return spent >> 20 < MAX_TREE_MIB ? source(size) : NULL;
}

static void keep(void *memory)
{
	(void)memory;
}

static json_t *parse(const char *bytes, size_t size, const char **problem,
		     void (*release)(void *memory))
{
	json_error_t error;

	spent = 0;
	json_set_alloc_funcs(within_budget, release);

	json_t *root = json_loadb(bytes, size, 0, &error);

	json_set_alloc_funcs(malloc, free);
	if (spent >> 20 >= MAX_TREE_MIB) {
		*problem = format_text("it would take over %d MiB of memory", MAX_TREE_MIB);
		return NULL;
	}
	*problem = root ? NULL : format_text("line %d: %s", error.line, error.text);
	return root;
}

/* A schema has many small nodes, and malloc and free would double the time that it takes. */
json_t *json_parse_for_good(const char *bytes, size_t size, const char **problem)
{
	source = allocate;
	return parse(bytes, size, problem, keep);
}

json_t *json_parse(const char *bytes, size_t size, const char **problem)
{
	source = malloc;
	return parse(bytes, size, problem, free);
}
