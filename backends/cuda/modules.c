/* For a trace: the hash of what each module or library is loaded from. */
#include <elf.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "backends/cuda/contexts.h"

/* The driver reads only the parts of a large image that it needs. */
#define MAX_HASHED (4u << 20)

/* An image does not come with its size. A fat binary has it in its header's second word. */
static uint64_t hash_of_image(const char *image)
{
	uint64_t size;

	/* What the compiler puts in a program, around a pointer to a fat binary that stays. */
	if (!strncmp(image, "\xb1\x43\x62\x46", 4))
		return build_hash(0, image, 16);
	if (!strncmp(image, "\x50\xed\x55\xba", 4)) {
		memcpy(&size, image + 8, sizeof(size));
	} else if (!strncmp(image, ELFMAG, SELFMAG) && image[EI_CLASS] == ELFCLASS64) {
		Elf64_Ehdr header;

		memcpy(&header, image, sizeof(header));
		size = MAX(header.e_shoff, header.e_phoff);
	} else {
		return build_hash_text(0, image);
	}
	return build_hash(size, image, MIN(size, MAX_HASHED));
}

static uint64_t with_options(uint64_t hash, unsigned count, const CUjit_option *options,
			     void *const *values)
{
	for (unsigned i = 0; options && values && i < count; i++)
		if (options[i] == CU_JIT_MAX_REGISTERS || options[i] == CU_JIT_THREADS_PER_BLOCK ||
		    options[i] == CU_JIT_OPTIMIZATION_LEVEL || options[i] == CU_JIT_TARGET)
			hash = build_hash_word(build_hash_word(hash, options[i]),
					       (uint32_t)(uintptr_t)values[i]);
	return hash;
}

/* Each context needs a module of its own, while a library serves them all. */
static void report(const struct call *call, const void *handle, uint64_t hash, bool is_module)
{
	hash = build_hash_word(
		hash, is_module ? (uintptr_t)cuda_current_context(call->binding->runtime) : 0);
	build_remember(*(const void *const *)handle, hash);
	program_built(call, hash, 0);
}

void cuda_image_loaded(const struct call *call, const void *handle, bool is_module,
		       const void *image, unsigned count, const CUjit_option *options,
		       void *const *values)
{
	if (session_keeps_events)
		report(call, handle, with_options(hash_of_image(image), count, options, values),
		       is_module);
}

void cuda_file_loaded(const struct call *call, const void *handle, bool is_module, const char *path)
{
	struct stat file;

	if (!session_keeps_events || stat(path, &file))
		return;

	const uint64_t identity[] = { file.st_dev, file.st_ino, (uint64_t)file.st_size,
				      (uint64_t)file.st_mtim.tv_sec,
				      (uint64_t)file.st_mtim.tv_nsec };

	report(call, handle, build_hash(0, identity, sizeof(identity)), is_module);
}
