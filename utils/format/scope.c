#include "utils/format/scope.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

bool scope_has(const struct scope *scope, enum glob_use use)
{
	FOR_EACH_GLOB (glob, scope)
		if (glob[0] == (char)use)
			return true;
	return false;
}

bool scope_filters_transfers(const struct scope *scope)
{
	return scope->dropped_directions || scope->min_transfer;
}

bool scope_filters_work(const struct scope *scope)
{
	return scope_filters_transfers(scope) || scope_has(scope, GLOB_KERNELS) ||
	       scope_has(scope, GLOB_EXCLUDED_KERNELS);
}

/* It is read first, since all processes of a run share the word. */
static void note_match(struct scope *scope, uint64_t bit)
{
	if (!(__atomic_load_n(&scope->matched, __ATOMIC_RELAXED) & bit))
		__atomic_fetch_or(&scope->matched, bit, __ATOMIC_RELAXED);
}

bool scope_would_keep_transfer(const struct scope *scope, enum direction direction, uint64_t bytes)
{
	return !(scope->dropped_directions >> direction & 1) && bytes >= scope->min_transfer;
}

bool scope_keeps_transfer(struct scope *scope, enum direction direction, uint64_t bytes)
{
	if (!scope_would_keep_transfer(scope, direction, bytes))
		return false;
	note_match(scope, SCOPE_TRANSFER_MATCHED);
	return true;
}

/* A name that was pasted from a report matches too, whatever brackets and stars it has. */
static bool is_match(const char *glob, const char *name)
{
	return name && (!strcmp(glob, name) || !fnmatch(glob, name, 0));
}

static bool matches_any(struct scope *scope, enum glob_use use, const char *name, const char *alias)
{
	bool matches = false;
	uint64_t bit = 1;

	FOR_EACH_GLOB (glob, scope) {
		if (glob[0] == (char)use &&
		    (is_match(glob + 1, name) || is_match(glob + 1, alias))) {
			note_match(scope, bit);
			matches = true;
		}
		bit <<= 1;
	}
	return matches;
}

/* "void f<int>(int*)" gives "f<int>". NULL if it has no parameters. */
static char *without_signature(const char *name)
{
	static const char result[] = "void ";
	const char *start = strncmp(name, result, strlen(result)) ? name : name + strlen(result);
	const char *end = start + strlen(start);
	int depth = 0;

	if (end == start || end[-1] != ')')
		return NULL;
	do {
		end--;
		depth += (*end == ')') - (*end == '(');
	} while (depth && end > start);
	return strndup(start, (size_t)(end - start));
}

bool scope_glob_matches(const char *glob, const char *demangled_name)
{
	char *bare = without_signature(demangled_name);
	bool matches = is_match(glob, demangled_name) || is_match(glob, bare);

	free(bare);
	return matches;
}

bool scope_keeps_kernel(struct scope *scope, const char *demangled_name)
{
	char *bare = without_signature(demangled_name);
	bool is_chosen = matches_any(scope, GLOB_KERNELS, demangled_name, bare) ||
			 !scope_has(scope, GLOB_KERNELS);
	bool is_excluded = matches_any(scope, GLOB_EXCLUDED_KERNELS, demangled_name, bare);

	free(bare);
	return is_chosen && !is_excluded;
}

bool scope_captures(struct scope *scope, const char *range_name)
{
	return matches_any(scope, GLOB_CAPTURE_RANGE, range_name, NULL);
}
