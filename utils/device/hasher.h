/* The add-on that holds xxHash. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define HASHER_SYMBOL "thapi_hash"

/* Data is hashed in pieces, each with the hash so far as its seed. */
typedef uint64_t hash_function(const void *data, size_t size, uint64_t seed);
