#include "utils/device/hasher.h"

/* The add-on then needs no library at run time. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "utils/base/compiler.h"

EXPORTED hash_function thapi_hash;

uint64_t thapi_hash(const void *data, size_t size, uint64_t seed)
{
	return XXH3_64bits_withSeed(data, size, seed);
}
