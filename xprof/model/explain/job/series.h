/*
 * Long lists of rows of numbers, kept in a temporary file so that memory does not grow with a job.
 *
 * Rows are packed in blocks. There each column has a base, and as few bytes for a row as its
 * values need, so any value is read without unpacking others.
 */
#pragma once

#include <stdint.h>

#include "xprof/base/vector.h"

#define BLOCK_ROWS 256
#define MOST_COLUMNS 10

/* Holds the blocks of many series. Starts as zeros. A small one never needs its file. */
struct series_file {
	char *latest; /* the bytes that are not yet in the file */
	size_t latest_size;
	uint64_t stored;
	int file; /* valid once some are stored */
	int error;
};

struct series_block {
	uint64_t offset, size;
	uint64_t last; /* the first column of its last row */
};

struct packed_column {
	uint64_t base, mask;
	uint32_t offset, row_size;
};

/* Starts as zeros, but for the first two members. */
struct series {
	struct series_file *file;
	unsigned columns;
	uint64_t count;
	ARRAY(struct series_block) blocks;

	uint64_t *unpacked; /* the rows of the block that is being written */
	char *packed;	    /* the block that is being read: its columns, and then its rows */
	size_t packed_block;
};

/* It is valid until another block of its series is read. */
struct series_row {
	const struct packed_column *columns;
	const char *bytes;
};

void series_file_close(struct series_file *file);
/* Returns the offset. After an error, which the file keeps, reading gives zeros. */
uint64_t series_file_add(struct series_file *file, const void *bytes, size_t size);
void series_file_read(struct series_file *file, const struct series_block *block, void *bytes);

void series_make_room(struct series *series);
/* Once all rows are added, and before any is read. */
void series_end(struct series *series);

/* Returns the new row, for the caller to fill. */
static inline uint64_t *series_append(struct series *series)
{
	if (unlikely(series->count % BLOCK_ROWS == 0))
		series_make_room(series);
	return series->unpacked + series->count++ % BLOCK_ROWS * series->columns;
}

/* The one that was added last, which may still be changed. */
static inline uint64_t *series_latest(const struct series *series)
{
	return series->unpacked + (series->count - 1) % BLOCK_ROWS * series->columns;
}

void series_load(struct series *series, size_t block);
/* Frees the block that is being read. */
void series_release(struct series *series);

static inline struct series_row series_row(struct series *series, uint64_t place)
{
	if (unlikely(!series->packed || series->packed_block != place / BLOCK_ROWS))
		series_load(series, place / BLOCK_ROWS);

	const struct packed_column *columns = (const void *)series->packed;

	return (struct series_row){ columns, (const char *)(columns + series->columns) +
						     place % BLOCK_ROWS * columns->row_size };
}

static inline uint64_t row_value(struct series_row row, unsigned column)
{
	uint64_t word;

	memcpy(&word, row.bytes + row.columns[column].offset, sizeof(word));
	return row.columns[column].base + (word & row.columns[column].mask);
}

/* For a series in the order of its first column: the place of the first row that has at least
 * that value there, or the count. */
uint64_t series_find(struct series *series, uint64_t value);
