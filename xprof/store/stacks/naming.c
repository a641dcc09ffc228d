/* Names a stack: with inlined frames, and without the tracer's own or a signal's trampoline. */
#include "xprof/store/stacks/module.h"

#include <elfutils/libdwfl.h>
#include <inttypes.h>
#include <string.h>

#include "utils/format/stacks.h"
#include "xprof/store/stacks/elf_files.h"
#include "xprof/store/stacks/source_lines.h"

/* Of each API function's stub; see utils/intercept/stub_macros.h. */
#define STUB_PREFIX "traced_"

struct binary {
	bool is_opened;
	Dwfl_Module *module; /* NULL if the file cannot be had */
	address_ranges symbols;
	struct source_lines lines;
	Dwarf_Addr dwarf_bias;
};

/* All that one address stands for. */
struct site {
	bool is_known;
	bool is_trampoline;
	bool ends_stack;
	bool is_ours, is_unwinder;
	const char *wrapped; /* the API function whose wrapper it is in */

	ARRAY(const struct frame *) frames;
};

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

/* Of aliases, the one that a program would write; but a stub's own name before its export's. */
static int preference(const char *name, const GElf_Sym *symbol, bool is_ours)
{
	if (is_ours)
		return starts_with(name, STUB_PREFIX);
	return (GELF_ST_BIND(symbol->st_info) != STB_LOCAL) * 8 - (int)strspn(name, "_");
}

static bool is_our_library(const struct code_file *file)
{
	return starts_with(basename(file->path), "libThapi");
}

static void index_symbols(struct binary *binary, bool is_ours)
{
	int count = dwfl_module_getsymtab(binary->module);

	for (int i = 1; i < count; i++) {
		GElf_Sym symbol;
		GElf_Addr address;
		const char *name = dwfl_module_getsym_info(binary->module, i, &symbol, &address,
							   NULL, NULL, NULL);
		int type = name ? GELF_ST_TYPE(symbol.st_info) : STT_OBJECT;

		if ((type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE) &&
		    symbol.st_size && symbol.st_shndx != SHN_UNDEF)
			ARRAY_APPEND(binary->symbols,
				     (struct address_range){ address, address + symbol.st_size,
							     (uintptr_t)name,
							     preference(name, &symbol, is_ours) });
	}
	ARRAY_SORT(binary->symbols, address_range_order);
}

static struct binary *binary_of(const struct code_file *file)
{
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = dwfl_standard_find_debuginfo };
	static struct index binaries = { .value_size = sizeof(struct binary) };
	struct binary *binary = index_get_by_word(&binaries, (uintptr_t)file);

	if (binary->is_opened)
		return binary;
	binary->is_opened = true;
	/* elfutils would ask those servers about every library,
	 * which takes minutes on a node with no network. */
	unsetenv("DEBUGINFOD_URLS");

	int descriptor = elf_file_open(file);
	Dwfl *session = descriptor < 0 ? NULL : dwfl_begin(&callbacks);

	binary->module =
		session ? dwfl_report_elf(session, file->path, file->path, descriptor, 0, true)
			: NULL;
	if (binary->module) {
		dwfl_report_end(session, NULL, NULL);
		binary->lines.dwarf = dwfl_module_getdwarf(binary->module, &binary->dwarf_bias);
		index_symbols(binary, is_our_library(file));
	}
	return binary;
}

static void read_frame_rules(struct site *site, Dwfl_Module *module, uint64_t address)
{
	Dwarf_Addr bias;
	Dwarf_CFI *table = dwfl_module_eh_cfi(module, &bias);
	Dwarf_Frame *rules;
	Dwarf_Op room[3];
	Dwarf_Op *operations;
	size_t count;

	if (!table || dwarf_cfi_addrframe(table, address - bias, &rules))
		return;

	int return_register = dwarf_frame_info(rules, NULL, NULL, &site->is_trampoline);

	site->ends_stack =
		!dwarf_frame_register(rules, return_register, room, &operations, &count) &&
		!count && operations;
	free(rules);
}

/* Without a symbol's version, or what marks a compiler's copy of a function: "f.constprop.0". */
static const char *function_name(const char *name, bool is_symbol)
{
	return name_for_report(is_symbol && name[0] != '.' ? copy_text(name, strcspn(name, "@."))
							   : name);
}

static void name_site(struct site *site, struct stacks *stacks, const struct code_file *file,
		      uint64_t address)
{
	struct binary *binary = binary_of(file);
	const struct address_range *symbol = address_ranges_find(binary->symbols, address);
	struct source_place places[MAX_INLINED];
	size_t count = source_lines_at(&binary->lines, address - binary->dwarf_bias, places);

	for (size_t i = 0; i < count; i++) {
		const char *symbol_name = !i && symbol ? (const char *)symbol->value : NULL;
		/* Debugging information gives a C++ function with no linkage only its bare name. */
		bool takes_symbol =
			symbol_name && (!places[i].function || starts_with(symbol_name, "_Z"));
		const char *name = takes_symbol ? symbol_name : places[i].function;

		ARRAY_APPEND(
			site->frames,
			stacks_frame(
				stacks,
				(struct frame){ .function = name ? function_name(name, takes_symbol)
								 : format_text("%s+%#" PRIx64,
									       basename(file->path),
									       address),
						.library = file->path,
						.file = places[i].file ? places[i].file : "",
						.line = places[i].line,
						.is_inlined = i > 0,
						.is_stripped = !name,
						.is_unreadable = !binary->module }));
	}
	/* The dynamic linker's first function has no rules,
	 * and those of a file that has changed are unknown. */
	site->ends_stack = !binary->module || starts_with(basename(file->path), "ld-");
	if (binary->module)
		read_frame_rules(site, binary->module, address);
	site->is_trampoline |=
		symbol && !strcmp((const char *)symbol->value, "__kernel_rt_sigreturn");
}

static void name_our_site(struct site *site, const struct code_file *file, uint64_t address)
{
	const struct address_range *symbol = address_ranges_find(binary_of(file)->symbols, address);
	const char *name = symbol ? (const char *)symbol->value : "";

	site->is_ours = true;
	if (starts_with(name, STUB_PREFIX))
		site->wrapped = function_name(name + strlen(STUB_PREFIX), true);
}

static const struct frame *frame_named(struct stacks *stacks, const char *name)
{
	return stacks_frame(stacks, (struct frame){ .function = name, .library = "", .file = "" });
}

static const struct site *site_at(struct stacks *stacks, struct raw_frame raw)
{
	stacks->sites.value_size = sizeof(struct site);

	const struct code_file *file =
		raw.file ? elf_file_named(raw.file->path, raw.file->changed_ns) : NULL;
	struct site *site =
		index_get(&stacks->sites, INDEX_KEY(NULL, (uintptr_t)file, file ? raw.address : 0));

	if (site->is_known)
		return site;
	site->is_known = true;
	site->is_unwinder = file && starts_with(basename(file->path), "libunwind");
	if (!file)
		ARRAY_APPEND(site->frames, frame_named(stacks, "(generated code)"));
	else if (is_our_library(file))
		name_our_site(site, file, raw.address);
	else
		name_site(site, stacks, file, raw.address);
	return site;
}

static const struct site *python_site(struct stacks *stacks, struct raw_frame raw)
{
	const struct frame *frame =
		stacks_frame(stacks, (struct frame){ .function = raw.file->python_function,
						     .library = PYTHON_LIBRARY,
						     .file = raw.file->path,
						     .line = (unsigned)raw.address });

	stacks->sites.value_size = sizeof(struct site);

	struct site *site = index_get(&stacks->sites, INDEX_KEY(NULL, (uintptr_t)frame, 0));

	if (!site->is_known)
		ARRAY_APPEND(site->frames, frame);
	site->is_known = true;
	return site;
}

/* Of our own frames a sample keeps the API function, which a loader's jump may have hidden, and
 * "(iprof)" if it fell in them. */
static void add_frames(struct stack *stack, struct stacks *stacks, const struct site **sites,
		       size_t count)
{
	const char *wrapped = NULL;
	bool is_in_ours = false;

	while (count-- && !(is_in_ours && sites[count]->is_unwinder)) {
		const struct site *site = sites[count];

		is_in_ours = site->is_ours;
		if (site->wrapped)
			wrapped = site->wrapped;
		if (site->is_trampoline || !site->frames.count)
			continue;
		if (wrapped && strcmp(wrapped, site->frames.items[0]->function) != 0)
			ARRAY_APPEND(stack->frames, frame_named(stacks, wrapped));
		wrapped = NULL;
		FOR_EACH (frame, site->frames)
			ARRAY_APPEND(stack->frames, *frame);
	}
	if (!stack->samples || !is_in_ours)
		return;
	if (wrapped)
		ARRAY_APPEND(stack->frames, frame_named(stacks, wrapped));
	ARRAY_APPEND(stack->frames, frame_named(stacks, "(iprof)"));
}

static struct stack name_stack(struct stacks *stacks, const struct raw_stack *raw)
{
	const struct site *sites[STACK_MAX_DEPTH];
	size_t count = raw->count < STACK_MAX_DEPTH ? raw->count : STACK_MAX_DEPTH;
	struct stack stack = { .id = raw->id, .samples = raw->samples };
	bool was_interrupted = raw->samples;

	for (size_t i = 0; i < count; i++) {
		struct raw_frame frame = raw->frames[i];

		/* A return address is that of the instruction after the call. */
		sites[i] =
			frame.file && frame.file->python_function
				? python_site(stacks, frame)
				: site_at(stacks,
					  (struct raw_frame){ frame.file,
							      frame.address - !was_interrupted });
		was_interrupted = sites[i]->is_trampoline;
	}
	stack.is_cut = !count || count == STACK_MAX_DEPTH || !sites[count - 1]->ends_stack;
	add_frames(&stack, stacks, sites, count);

	return stack;
}

const struct stacks_module iprof_stacks_module = { name_stack };
