#include "utils/intercept/rebinding.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "utils/base/symbols.h"
#include "utils/intercept/backend.h"
#include "utils/intercept/name_clashes.h"
#include "utils/intercept/symbol_versions.h"
#include "utils/record/names.h"

#if defined(__x86_64__)
enum { TO_ADDRESS = R_X86_64_64, TO_GOT = R_X86_64_GLOB_DAT, TO_PLT = R_X86_64_JUMP_SLOT };
#else
enum { TO_ADDRESS = R_AARCH64_ABS64, TO_GOT = R_AARCH64_GLOB_DAT, TO_PLT = R_AARCH64_JUMP_SLOT };
#endif

struct reference {
	const struct object *object;
	void **slot;
	const char *name;
	bool is_weak;
	bool is_call;	   /* through the PLT */
	bool is_undefined; /* by its own object */
};

/* Whether it is not bound yet. */
static bool is_lazy(const struct reference *reference)
{
	return reference->is_call && object_contains(reference->object, *reference->slot);
}

static void bind_to(const struct reference *reference, void *target)
{
	uintptr_t page_size = (uintptr_t)getpagesize();
	uintptr_t page = (uintptr_t)reference->slot & -page_size;
	/* The dynamic linker has protected the whole pages of that range. */
	bool is_protected = page >= (reference->object->relro_start & -page_size) &&
			    page < (reference->object->relro_end & -page_size);

	if (is_protected && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE))
		return;
	*reference->slot = target;
	if (is_protected)
		mprotect((void *)page, page_size, PROT_READ);
}

static bool is_among(const size_t *numbers, size_t count, size_t number)
{
	while (count && numbers[count - 1] != number)
		count--;
	return count;
}

/* The first definition in the opened library and, breadth first, its dependencies. */
static void *local_definition(const struct load *load, const char *name)
{
	size_t count = 1;
	const char *needed;

	load->scope[0] = load->first_new;
	for (size_t next = 0; next < count; next++) {
		const struct object *object = &load->objects[load->scope[next]];
		void *found = symbol_in(object, name);

		if (found && !object_is_tracer(found))
			return found;
		for (unsigned i = 0; (needed = dynamic_needed(object, i)); i++)
			for (size_t j = 0; j < load->count; j++)
				if (!strcmp(basename(needed), dynamic_name(&load->objects[j])) &&
				    !is_among(load->scope, count, j))
					load->scope[count++] = j;
	}
	return NULL;
}

/* False if it is left to the global scope. */
static bool rebind_deep(const struct load *load, const struct reference *reference,
			const struct backend *backend, void *wrapper)
{
	void *own = local_definition(load, reference->name);

	if (!own || object_contains(reference->object, own) ||
	    symbol_version_is_foreign(backend, own) || is_name_clash(backend, reference->name, own))
		return own;

	void *global = next_definition(reference->name);

	/* The wrapper calls the global scope's runtime if there is one, or else its caller's. */
	if (!global || global == own)
		bind_to(reference, wrapper);
	else
		name_remark(
			"calls from %s are not traced, since RTLD_DEEPBIND gives it a second copy of the runtime",
			dynamic_name(reference->object));
	return true;
}

static void rebind_function(const struct load *load, const struct reference *reference,
			    const struct backend *backend, void *wrapper)
{
	if ((load->is_deep && rebind_deep(load, reference, backend, wrapper)) ||
	    backend->symbol_version ||
	    (is_lazy(reference) ? symbol_in(&load->objects[0], reference->name) != NULL
				: *reference->slot != wrapper))
		return;

	void *untraced = next_definition(reference->name);

	if (!untraced)
		untraced = local_definition(load, reference->name);
	if (untraced ? is_name_clash(backend, reference->name, untraced)
		     : reference->is_weak && !is_lazy(reference))
		bind_to(reference, untraced);
}

/* Through these such a library may find a runtime, or leave a call. */
static void rebind_hook(const struct load *load, const struct reference *reference)
{
	static const char *const hooked[] = { "dlopen",	  "dlsym",	"dlclose",	"longjmp",
					      "_longjmp", "siglongjmp", "__longjmp_chk" };
	struct object tracer;
	struct object definer;

	for (unsigned i = 0; i < COUNT_OF(hooked); i++)
		if (!strcmp(reference->name, hooked[i]) && object_at(hooked, &tracer) &&
		    object_at(local_definition(load, reference->name), &definer) &&
		    (!strcmp(dynamic_name(&definer), "libc.so.6") ||
		     !strcmp(dynamic_name(&definer), "libdl.so.2")))
			bind_to(reference, symbol_in(&tracer, reference->name));
}

static void rebind_reference(const void *load, const struct reference *reference)
{
	unsigned function;
	const struct backend *backend = backend_with(reference->name, &function);

	if (backend && backend->functions[function].exported)
		rebind_function(load, reference, backend, backend->functions[function].exported);
	else if (((const struct load *)load)->is_deep && reference->is_undefined)
		rebind_hook(load, reference);
}

typedef void reference_visitor(const void *context, const struct reference *reference);

static ALWAYS_INLINE void visit_table(const struct object *object, const ElfW(Rela) * table,
				      size_t skipped, size_t bytes, reference_visitor *visit,
				      const void *context)
{
	const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
	const char *strings = dynamic_table(object, DT_STRTAB);

	for (size_t i = skipped; table && i < bytes / sizeof(*table); i++) {
		uint32_t type = ELF64_R_TYPE(table[i].r_info);

		if ((type != TO_ADDRESS && type != TO_GOT && type != TO_PLT) || table[i].r_addend)
			continue;

		const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];

		visit(context,
		      &(struct reference){ object, (void **)(object->base + table[i].r_offset),
					   strings + symbol->st_name,
					   ELF64_ST_BIND(symbol->st_info) == STB_WEAK,
					   type == TO_PLT, symbol->st_shndx == SHN_UNDEF });
	}
}

static ALWAYS_INLINE void visit_references(const struct object *object, reference_visitor *visit,
					   const void *context)
{
	/* With relocations in its code, a reference may be in a read-only page. */
	if (object_is_tracer((const void *)object->start) ||
	    dynamic_number(object, DT_FLAGS) & DF_TEXTREL)
		return;
	/* The relative ones come first, and are most. */
	visit_table(object, dynamic_table(object, DT_RELA), dynamic_number(object, DT_RELACOUNT),
		    dynamic_number(object, DT_RELASZ), visit, context);
	visit_table(object, dynamic_table(object, DT_JMPREL), 0,
		    dynamic_number(object, DT_PLTRELSZ), visit, context);
}

void rebind(const struct load *load)
{
	for (size_t i = load->first_new; i < load->count; i++)
		visit_references(&load->objects[i], rebind_reference, load);
}

struct new_target {
	const char *name;
	void *target;
};

static void rebind_if_named(const void *context, const struct reference *reference)
{
	const struct new_target *wanted = context;

	if (!strcmp(reference->name, wanted->name))
		bind_to(reference, wanted->target);
}

void rebind_everywhere(const char *name, void *target)
{
	struct object object;

	/* The main program's references stay with its own definition. */
	for (unsigned i = 1; object_number(i, &object); i++)
		visit_references(&object, rebind_if_named, &(struct new_target){ name, target });
}
