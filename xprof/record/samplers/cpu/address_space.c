#include "xprof/record/samplers/cpu/address_space.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "xprof/store/stacks/elf_files.h"

/* For each of DWARF's registers, its place in a sample. */
#if defined(__x86_64__)
static const unsigned char register_places[] = { 0,  3,	 2,  1,	 4,  5,	 6,  7, 9,
						 10, 11, 12, 13, 14, 15, 16, 8 };
#define PLACE_OF(number) register_places[number]
#define DWARF_REGISTERS 17
#else
#define PLACE_OF(number) (number)
#define DWARF_REGISTERS 32
#endif

struct mapping {
	struct mapping *next;
	uint64_t start, end;
	uint64_t bias; /* what the file's addresses are moved by */
	const struct code_file *file;
	uint64_t file_id;
	bool is_reported; /* to the unwinder */
};

/* The one that is under way. */
static struct {
	struct address_space *space;
	const struct sample_record *sample;
	size_t read_count; /* since the last frame */
	struct return_slot reads[SAMPLED_REGISTERS];
} unwinding;
static struct unwound unwound;
static uint64_t layouts;

/* The address that the file gives the mapped offset.
 * It is asked once, since every process maps the same libraries. */
static uint64_t address_in(const struct code_file *file, uint64_t offset)
{
	struct answer {
		bool is_known;
		uint64_t address;
	};
	static struct index answers = { .value_size = sizeof(struct answer) };
	struct answer *answer = index_get(&answers, INDEX_KEY(NULL, (uintptr_t)file, offset));

	if (answer->is_known)
		return answer->address;
	*answer = (struct answer){ true, offset };
	elf_version(EV_CURRENT);

	int descriptor = elf_file_open(file);
	Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
		    offset < segment.p_offset + segment.p_filesz) {
			answer->address = segment.p_vaddr - segment.p_offset + offset;
			break;
		}
	elf_end(elf);
	if (descriptor >= 0)
		close(descriptor);
	return answer->address;
}

static void add(struct address_space *space, struct mapping like)
{
	struct mapping *mapping = malloc(sizeof(*mapping));

	if (!mapping)
		out_of_memory();
	like.next = space->mappings;
	like.is_reported = false;
	*mapping = like;
	space->mappings = mapping;
	space->layout = ++layouts;
}

static void end_unwinder(struct address_space *space)
{
	dwfl_end(space->unwinder);
	space->unwinder = NULL;
	for (struct mapping *mapping = space->mappings; mapping; mapping = mapping->next)
		mapping->is_reported = false;
}

/* The kernel reports no unmapping: what a new mapping overlaps is gone. */
void address_space_map(struct address_space *space, uint64_t start, uint64_t size,
		       uint64_t file_offset, const char *path)
{
	for (struct mapping **link = &space->mappings, *old; (old = *link);) {
		if (old->end <= start || old->start >= start + size) {
			link = &old->next;
			continue;
		}
		/* A part whose protection has changed. */
		if (old->start <= start && old->end >= start + size &&
		    !strcmp(old->file->path, path) &&
		    old->file->changed_ns == elf_file_changed_ns(path) &&
		    old->bias == start - address_in(old->file, file_offset))
			return;
		if (old->is_reported)
			end_unwinder(space);
		space->layout = ++layouts;
		*link = old->next;
		free(old);
	}
	if (strcmp(path, "[vdso]") != 0 && (path[0] != '/' || path[1] == '/'))
		return;

	const struct code_file *file = elf_file_named(path, elf_file_changed_ns(path));

	add(space, (struct mapping){ .start = start,
				     .end = start + size,
				     .bias = start - address_in(file, file_offset),
				     .file = file,
				     .file_id = stack_id_of_path(path) + file->changed_ns });
}

void address_space_copy(struct address_space *to, const struct address_space *from)
{
	for (const struct mapping *mapping = from->mappings; mapping; mapping = mapping->next)
		add(to, *mapping);
}

void address_space_clear(struct address_space *space)
{
	end_unwinder(space);
	space->layout = ++layouts;
	for (struct mapping *next; space->mappings; space->mappings = next) {
		next = space->mappings->next;
		free(space->mappings);
	}
}

static void report(Dwfl *unwinder, struct mapping *mapping)
{
	int descriptor = elf_file_open(mapping->file);

	mapping->is_reported = true;
	if (descriptor < 0)
		return;
	dwfl_report_begin_add(unwinder);
	if (!dwfl_report_elf(unwinder, mapping->file->path, mapping->file->path, descriptor,
			     mapping->bias, true))
		close(descriptor);
	dwfl_report_end(unwinder, NULL, NULL);
}

/* Returns whether it is in a file. */
static bool add_frame(uint64_t address)
{
	struct mapping *mapping = unwinding.space->mappings;

	while (mapping && address - mapping->start >= mapping->end - mapping->start)
		mapping = mapping->next;
	if (mapping && !mapping->is_reported && unwinding.space->unwinder)
		report(unwinding.space->unwinder, mapping);
	address = mapping ? address - mapping->bias : 0;
	unwound.frames[unwound.count++] =
		(struct raw_frame){ mapping ? mapping->file : NULL, address };
	unwound.id =
		stack_id_add(stack_id_add(unwound.id, mapping ? mapping->file_id : 0), address);
	return mapping;
}

static void note_slot(uint64_t address)
{
	for (size_t i = unwinding.read_count; i-- > 0;)
		if (unwinding.reads[i].address == address) {
			unwound.slots[unwound.slot_count++] = unwinding.reads[i];
			break;
		}
	unwinding.read_count = 0;
}

/* Generated code may have frame pointers; a second address in no file shows that it has none. */
static int visit_frame(Dwfl_Frame *frame, UNUSED void *unused)
{
	Dwarf_Addr address;
	bool was_in_file = !unwound.count || unwound.frames[unwound.count - 1].file;

	if (!dwfl_frame_pc(frame, &address, NULL))
		return DWARF_CB_ABORT;
	note_slot(address);
	if (!add_frame(address) && !was_in_file)
		return DWARF_CB_ABORT;
	return unwound.count < STACK_MAX_DEPTH ? DWARF_CB_OK : DWARF_CB_ABORT;
}

static pid_t next_thread(UNUSED Dwfl *unwinder, UNUSED void *unused, void **thread)
{
	return *thread ? 0 : (*thread = &unwinding, 1);
}

/* A function that is about to return has its saved registers below the stack pointer,
 * where nothing was copied. */
static bool read_memory(UNUSED Dwfl *unwinder, Dwarf_Addr address, Dwarf_Word *word,
			UNUSED void *unused)
{
	const struct sample_record *sample = unwinding.sample;
	uint64_t offset = address - sample->registers[PLACE_OF_SP];

	if (sample->stack_size < sizeof(*word) || offset > sample->stack_size - sizeof(*word))
		return false;
	memcpy(word, sample->stack + offset, sizeof(*word));
	if (unwinding.read_count < SAMPLED_REGISTERS)
		unwinding.reads[unwinding.read_count++] = (struct return_slot){ offset, *word };
	return true;
}

static bool set_registers(Dwfl_Thread *thread, UNUSED void *unused)
{
	Dwarf_Word registers[DWARF_REGISTERS];

	for (int number = 0; number < DWARF_REGISTERS; number++)
		registers[number] = unwinding.sample->registers[PLACE_OF(number)];
	dwfl_thread_state_register_pc(thread, unwinding.sample->registers[PLACE_OF_PC]);
	return dwfl_thread_state_registers(thread, 0, DWARF_REGISTERS, registers);
}

static int find_no_debuginfo(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			     const char *file, const char *link, GElf_Word checksum, char **found)
{
	(void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)checksum,
		(void)found;
	return -1;
}

static Dwfl *start_unwinder(void)
{
	static const Dwfl_Callbacks files = { .find_debuginfo = find_no_debuginfo };
	static const Dwfl_Thread_Callbacks threads = { .next_thread = next_thread,
						       .memory_read = read_memory,
						       .set_initial_registers = set_registers };
	static Elf *own; /* tells the architecture */
	Dwfl *unwinder = dwfl_begin(&files);

	if (!own)
		own = elf_begin(open("/proc/self/exe", O_RDONLY | O_CLOEXEC), ELF_C_READ_MMAP,
				NULL);
	if (unwinder && dwfl_attach_state(unwinder, own, 1, &threads, NULL))
		return unwinder;
	dwfl_end(unwinder);
	return NULL;
}

const struct unwound *address_space_unwind(struct address_space *space,
					   const struct sample_record *sample)
{
	unwinding.space = space;
	unwinding.sample = sample;
	unwinding.read_count = unwound.count = unwound.slot_count = 0;
	/* So that it differs from a call's stack of the same addresses. */
	unwound.id = UINT32_MAX;
	if (!space->unwinder)
		space->unwinder = start_unwinder();
	if (space->unwinder && sample->abi == PERF_SAMPLE_REGS_ABI_64)
		dwfl_getthread_frames(space->unwinder, 1, visit_frame, NULL);
	return &unwound;
}
