/* The host's side of a transfer, and its hash. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Rows of `width` bytes, in layers. A pitch of 0 means that there is no space between. */
struct extent {
	uint64_t width, rows, layers;
	uint64_t row_pitch, layer_pitch;
};

struct host_data {
	uintptr_t start;
	struct extent extent;
};

struct data_hash {
	uint64_t value; /* 0 if the data could not be read */
	bool is_uniform;
};

static inline struct extent extent_of_bytes(uint64_t bytes)
{
	return (struct extent){ bytes, 1, 1, 0, 0 };
}

static inline uint64_t extent_bytes(const struct extent *extent)
{
	return extent->width * extent->rows * extent->layers;
}

/* How far that byte of that row and layer is from the first. */
static inline uint64_t extent_offset(const struct extent *extent, uint64_t byte, uint64_t row,
				     uint64_t layer)
{
	uint64_t row_pitch = extent->row_pitch ? extent->row_pitch : extent->width;

	return byte + row * row_pitch +
	       layer * (extent->layer_pitch ? extent->layer_pitch : row_pitch * extent->rows);
}

/* From the first byte to the end of the last. */
static inline uint64_t extent_length(const struct extent *extent)
{
	return extent_offset(extent, extent->width, extent->rows - 1, extent->layers - 1);
}

/* Opens the add-on. False, with a remark, if it cannot. Must not have the tracer's lock. */
bool host_data_prepare(void);
/* The same bytes give the same hash whatever their pitches. A bad address causes no fault. */
struct data_hash host_data_hash(const struct host_data *data);
