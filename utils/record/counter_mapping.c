#include "utils/record/counter_mapping.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_PIECES 256

/* A piece starts on the page where the records of the one before end, so both map that page. */
static struct piece {
	char *memory;
	uint32_t start, size; /* in the file */
	uint32_t first_record;
} pieces[MAX_PIECES];
/* Stored after its piece, so that finding a record needs no lock. */
static unsigned piece_count;

bool counter_mapping_add(int file, size_t from, size_t file_size)
{
	size_t start = from - from % (size_t)getpagesize();
	size_t size = file_size - start;

	if (piece_count == MAX_PIECES) {
		errno = ENOMEM;
		return false;
	}

	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)start);

	if (memory == MAP_FAILED)
		return false;
	/* Without this the first fault reads the whole piece ahead. */
	madvise(memory, size, MADV_RANDOM);
	pieces[piece_count] =
		(struct piece){ memory, (uint32_t)start, (uint32_t)size, (uint32_t)from };
	__atomic_store_n(&piece_count, piece_count + 1, __ATOMIC_RELEASE);
	return true;
}

bool counter_mapping_has_spare_pieces(void)
{
	return piece_count < MAX_PIECES / 2;
}

static const struct piece *newest_piece(void)
{
	return &pieces[__atomic_load_n(&piece_count, __ATOMIC_ACQUIRE) - 1];
}

void *counter_file_at(uint32_t offset)
{
	const struct piece *piece = newest_piece();

	while (piece->first_record > offset)
		piece--;
	return piece->memory + (offset - piece->start);
}

uint32_t counter_file_offset(const void *record)
{
	for (unsigned i = __atomic_load_n(&piece_count, __ATOMIC_ACQUIRE); i-- > 0;) {
		uintptr_t place = (uintptr_t)record - (uintptr_t)pieces[i].memory;

		if (place < pieces[i].size)
			return pieces[i].start + (uint32_t)place;
	}
	return 0;
}

void counter_mapping_forget(bool keep_memory)
{
	while (piece_count) {
		const struct piece *piece = &pieces[--piece_count];

		munmap(piece->memory, piece->size);
		if (keep_memory)
			(void)mmap(piece->memory, piece->size, PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0);
	}
}
