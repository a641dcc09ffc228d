#include "xprof/store/stacks/source_lines.h"

#include <dwarf.h>

#define MAX_NESTING 128
#define MAX_BYTES_WITHOUT_LINE 32

struct unit_functions {
	bool is_indexed;
	address_ranges ranges;
};

static void add_ranges(address_ranges *ranges, Dwarf_Die *die)
{
	Dwarf_Addr base;
	Dwarf_Addr start;
	Dwarf_Addr end;

	/* What the linker discarded starts at zero. */
	for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
		if (start)
			ARRAY_APPEND(*ranges,
				     (struct address_range){ start, end, dwarf_dieoffset(die), 0 });
}

/* Not by .debug_aranges, which clang leaves out. */
static void index_units(struct source_lines *lines)
{
	Dwarf_Die unit;

	for (Dwarf_CU *each = NULL;
	     !dwarf_get_units(lines->dwarf, each, &each, NULL, NULL, &unit, NULL);)
		add_ranges(&lines->units, &unit);
	ARRAY_SORT(lines->units, address_range_order);
	lines->functions.value_size = sizeof(struct unit_functions);
	lines->is_indexed = true;
}

/* NOLINTNEXTLINE(misc-no-recursion): functions lie in namespaces, modules and other functions */
static void index_functions(address_ranges *ranges, Dwarf_Die *parent, int depth)
{
	Dwarf_Die die;

	if (depth > MAX_NESTING || dwarf_child(parent, &die))
		return;
	do {
		if (dwarf_tag(&die) == DW_TAG_subprogram)
			add_ranges(ranges, &die);
		if (dwarf_tag(&die) != DW_TAG_inlined_subroutine)
			index_functions(ranges, &die, depth + 1);
	} while (!dwarf_siblingof(&die, &die));
}

static bool find_function(struct source_lines *lines, Dwarf_Die *unit, uint64_t address,
			  Dwarf_Die *function)
{
	struct unit_functions *functions =
		index_get_by_word(&lines->functions, dwarf_dieoffset(unit));

	if (!functions->is_indexed) {
		index_functions(&functions->ranges, unit, 0);
		ARRAY_SORT(functions->ranges, address_range_order);
		functions->is_indexed = true;
	}

	const struct address_range *found = address_ranges_find(functions->ranges, address);

	return found && dwarf_offdie(lines->dwarf, found->value, function);
}

static bool step_inside(Dwarf_Die *scope, uint64_t address)
{
	Dwarf_Die child;

	if (dwarf_child(scope, &child))
		return false;
	while (dwarf_haspc(&child, address) != 1)
		if (dwarf_siblingof(&child, &child))
			return false;
	*scope = child;
	return true;
}

static const char *name_of(Dwarf_Die *function)
{
	Dwarf_Attribute attribute;
	const char *name =
		dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));

	return name && name[0] == '_' && name[1] == 'Z'
		       ? name
		       : dwarf_formstring(dwarf_attr_integrate(function, DW_AT_name, &attribute));
}

static void set_call_site(struct source_place *caller, Dwarf_Die *unit, Dwarf_Die *inlined)
{
	Dwarf_Attribute attribute;
	Dwarf_Files *files;
	Dwarf_Word file;
	Dwarf_Word line;
	size_t count;

	if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) ||
	    dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) ||
	    dwarf_getsrcfiles(unit, &files, &count))
		return;
	caller->file = dwarf_filesrc(files, file, NULL, NULL);
	caller->line = (unsigned)line;
}

static void set_line(struct source_place *place, Dwarf_Die *unit, uint64_t address)
{
	Dwarf_Line *line = dwarf_getsrc_die(unit, address);
	int number;

	if (line && !dwarf_lineno(line, &number)) {
		place->file = dwarf_linesrc(line, NULL, NULL);
		place->line = (unsigned)number;
	}
}

static size_t places_at(struct source_lines *lines, Dwarf_Die *unit, uint64_t address,
			struct source_place places[MAX_INLINED])
{
	Dwarf_Die scope;
	size_t count = 1;

	places[0] = (struct source_place){ NULL, NULL, 0 };
	if (find_function(lines, unit, address, &scope)) {
		places[0].function = name_of(&scope);
		while (count < MAX_INLINED && step_inside(&scope, address))
			if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
				set_call_site(&places[count - 1], unit, &scope);
				places[count++] = (struct source_place){ name_of(&scope), NULL, 0 };
			}
	}
	set_line(&places[count - 1], unit, address);
	return count;
}

/*
 * clang gives line 0 to code that it has made or merged, such as the call that launches an OpenMP
 * region. The code after that call, which is for when it fails, has the construct's line.
 */
static void take_next_line(struct source_lines *lines, Dwarf_Die *unit, uint64_t address,
			   struct source_place *place, size_t depth)
{
	struct source_place next = { NULL, NULL, 0 };
	struct source_place later[MAX_INLINED];

	for (unsigned i = 0; i < MAX_BYTES_WITHOUT_LINE && !next.line; i++)
		set_line(&next, unit, ++address);
	if (next.line && places_at(lines, unit, address, later) > depth &&
	    later[depth].function == place->function && later[depth].line)
		*place = later[depth];
}

size_t source_lines_at(struct source_lines *lines, uint64_t address,
		       struct source_place places[MAX_INLINED])
{
	Dwarf_Die unit;

	places[0] = (struct source_place){ NULL, NULL, 0 };
	if (lines->dwarf && !lines->is_indexed)
		index_units(lines);

	const struct address_range *found = address_ranges_find(lines->units, address);

	if (!found || !dwarf_offdie(lines->dwarf, found->value, &unit))
		return 1;

	size_t count = places_at(lines, &unit, address, places);
	struct source_place *innermost = &places[count - 1];

	if (innermost->function && innermost->file && !innermost->line)
		take_next_line(lines, &unit, address, innermost, count - 1);
	return count;
}
