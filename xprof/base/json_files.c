#include "xprof/base/json_files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "utils/format/control.h"
#include "xprof/base/escape.h"
#include "xprof/base/files.h"
#include "xprof/base/memory.h"

#define MAX_TREE_MIB 64
#define ALLOCATION_OVERHEAD 16

static size_t spent;
static void *(*source)(size_t size);

static void *within_budget(size_t size)
{
	spent += size + ALLOCATION_OVERHEAD;
	return spent >> 20 < MAX_TREE_MIB ? source(size) : NULL;
}

static void keep(UNUSED void *memory)
{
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
json_t *json_parse_in_arena(const char *bytes, size_t size, const char **problem)
{
	source = allocate;
	return parse(bytes, size, problem, keep);
}

json_t *json_parse(const char *bytes, size_t size, const char **problem)
{
	source = malloc;
	return parse(bytes, size, problem, free);
}

json_t *json_read_description(const char *path, const char **problem)
{
	struct file_content file;

	if (!file_read(path, &file)) {
		*problem = strerror(errno);
		return NULL;
	}

	json_t *root = json_parse(file.bytes, file.size, problem);
	json_int_t format = json_integer_value(json_object_get(root, "format"));

	free(file.bytes);
	if (format <= FORMAT_VERSION)
		return root;
	json_decref(root);
	*problem = format_text("it has format %lld, and this iprof reads up to %d", format,
			       FORMAT_VERSION);
	return NULL;
}

const char *json_description_text(json_t *root)
{
	char *dump = json_dumps(root, JSON_INDENT(2));
	const char *text = format_text("%s\n", dump ? dump : "");

	free(dump);
	json_decref(root);
	return text;
}

void json_set_number(json_t *object, const char *key, uint64_t value)
{
	json_object_set_new(object, key, json_integer((json_int_t)value));
}

void json_set_text(json_t *object, const char *key, const char *value)
{
	json_object_set_new(object, key, json_string(escape_invalid(value)));
}

json_t *json_member(json_t *object, const char *key, json_t *(*make)(void))
{
	if (!json_object_get(object, key))
		json_object_set_new(object, key, make());
	return json_object_get(object, key);
}

void json_append_text(json_t *array, const char *value)
{
	json_array_append_new(array, json_string(escape_invalid(value)));
}

json_t *json_new_entry(json_t *list)
{
	json_t *entry = json_object();

	json_array_append_new(list, entry);
	return entry;
}
