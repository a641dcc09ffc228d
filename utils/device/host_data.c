#include "utils/device/host_data.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "utils/base/add_on.h"
#include "utils/base/checked_copy.h"
#include "utils/device/hasher.h"
#include "utils/format/control.h"
#include "utils/record/names.h"

/* What a pipe holds. */
#define PIECE_SIZE (64u << 10)
/* More than any node's memory, so the arguments are wrong and the call will fail. */
#define MAX_BYTES (1ull << 44)

static hash_function *hash;

/* The application's bytes are copied here first, since reading them in place could fault. */
struct hashing {
	struct data_hash result;
	bool has_begun;
	char first_word[8];
	size_t size;
	char piece[PIECE_SIZE];
};

bool host_data_prepare(void)
{
	static bool has_failed;

	if (__atomic_load_n(&hash, __ATOMIC_ACQUIRE))
		return true;
	if (__atomic_load_n(&has_failed, __ATOMIC_RELAXED))
		return false;

	hash_function *found = add_on_find(HASHER_FILE, HASHER_SYMBOL);

	if (found) {
		__atomic_store_n(&hash, found, __ATOMIC_RELEASE);
	} else {
		__atomic_store_n(&has_failed, true, __ATOMIC_RELAXED);
		name_remark("a process's transfers are not hashed: %s", dlerror());
	}
	return found;
}

static void hash_piece(struct hashing *hashing)
{
	size_t word = MIN(hashing->size, sizeof(hashing->first_word));

	if (!hashing->has_begun)
		memcpy(hashing->first_word, hashing->piece, word);
	hashing->has_begun = true;
	hashing->result.is_uniform =
		hashing->result.is_uniform && !memcmp(hashing->first_word, hashing->piece, word) &&
		!memcmp(hashing->piece, hashing->piece + word, hashing->size - word);
	hashing->result.value = __atomic_load_n(&hash, __ATOMIC_RELAXED)(
		hashing->piece, hashing->size, hashing->result.value);
	hashing->size = 0;
}

static bool add_row(struct hashing *hashing, uintptr_t start, uint64_t size)
{
	while (size) {
		size_t part = MIN(size, PIECE_SIZE - hashing->size);
		char *to = hashing->piece + hashing->size;

		/* Memory that a driver has mapped can often be read only in the second way. */
		if (!checked_copy(to, (const void *)start, part) &&
		    !checked_copy_through_pipe(to, (const void *)start, part))
			return false;
		hashing->size += part;
		start += part;
		size -= part;
		if (hashing->size == PIECE_SIZE)
			hash_piece(hashing);
	}
	return true;
}

static bool add_rows(struct hashing *hashing, const struct host_data *data)
{
	const struct extent *extent = &data->extent;

	if (!extent_bytes(extent) ||
	    (double)extent->width * (double)extent->rows * (double)extent->layers > MAX_BYTES)
		return false;
	if (extent_length(extent) == extent_bytes(extent))
		return add_row(hashing, data->start, extent_bytes(extent));
	if (extent_length(extent) < extent_bytes(extent))
		return false;
	for (uint64_t layer = 0; layer < extent->layers; layer++)
		for (uint64_t row = 0; row < extent->rows; row++)
			if (!add_row(hashing, data->start + extent_offset(extent, 0, row, layer),
				     extent->width))
				return false;
	return true;
}

struct data_hash host_data_hash(const struct host_data *data)
{
	struct hashing *hashing = malloc(sizeof(*hashing));
	struct data_hash result = { 0, false };

	if (!hashing)
		return result;
	hashing->result = (struct data_hash){ 0, true };
	hashing->has_begun = false;
	hashing->size = 0;
	if (add_rows(hashing, data)) {
		hash_piece(hashing);
		result = hashing->result;
	}
	free(hashing);
	return result;
}
