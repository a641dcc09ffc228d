#include "xprof/model/explain/job/series.h"

#include <errno.h>
#include <sys/param.h>
#include <unistd.h>

#include "xprof/base/files.h"

#define BYTES_IN_MEMORY (1u << 20)
#define WORD sizeof(uint64_t)

void series_file_close(struct series_file *file)
{
	if (file->stored)
		close(file->file);
	free(file->latest);
}

static void store_latest(struct series_file *file)
{
	if (!file->stored)
		file->file = file_temporary();
	if (!file->error && (file->file < 0 || !file_write_at(file->file, file->latest,
							      file->latest_size, file->stored)))
		file->error = errno;
	file->stored += file->latest_size;
	file->latest_size = 0;
}

static char *room_in(struct series_file *file, size_t size)
{
	if (!file->latest)
		file->latest = vector_resized(NULL, BYTES_IN_MEMORY, 1);
	if (file->latest_size + size > BYTES_IN_MEMORY)
		store_latest(file);
	return file->latest + file->latest_size;
}

uint64_t series_file_add(struct series_file *file, const void *bytes, size_t size)
{
	memcpy(room_in(file, size), bytes, size);
	file->latest_size += size;
	return file->stored + file->latest_size - size;
}

void series_file_read(struct series_file *file, const struct series_block *block, void *bytes)
{
	errno = EIO;
	if (block->offset >= file->stored)
		memcpy(bytes, file->latest + (block->offset - file->stored), block->size);
	else if (!file->error && pread(file->file, bytes, block->size, (off_t)block->offset) !=
					 (ssize_t)block->size)
		file->error = errno;
	if (file->error)
		memset(bytes, 0, block->size);
}

/* Returns the size of a row. */
static uint32_t describe_columns(const struct series *series, size_t rows,
				 struct packed_column *columns)
{
	const uint64_t *end = series->unpacked + rows * series->columns;
	uint32_t row_size = 0;

	for (unsigned i = 0; i < series->columns; i++) {
		uint64_t least = UINT64_MAX;
		uint64_t most = 0;

		for (const uint64_t *value = series->unpacked + i; value < end;
		     value += series->columns) {
			least = MIN(least, *value);
			most = MAX(most, *value);
		}

		unsigned size =
			most > least ? WORD - (unsigned)__builtin_clzll(most - least) / 8 : 0;

		columns[i] = (struct packed_column){
			.base = least,
			.mask = size ? UINT64_MAX >> (64 - 8 * size) : 0,
			.offset = row_size,
		};
		row_size += size;
	}
	return columns->row_size = row_size;
}

/* Values are written and read as whole words, so a block ends with a spare one. */
static void pack(struct series *series, size_t rows)
{
	struct packed_column columns[MOST_COLUMNS] = { 0 };
	struct packed_column varying[MOST_COLUMNS];
	unsigned places[MOST_COLUMNS];
	unsigned varying_count = 0;
	size_t row_size = describe_columns(series, rows, columns);
	size_t head_size = series->columns * sizeof(*columns);
	size_t size = head_size + rows * row_size + WORD;
	struct series_file *file = series->file;
	char *out = mempcpy(room_in(file, size), columns, head_size);
	const uint64_t *row = series->unpacked;

	for (unsigned i = 0; i < series->columns; i++)
		if (columns[i].mask) {
			places[varying_count] = i;
			varying[varying_count++] = columns[i];
		}
	for (size_t left = rows; left; left--, row += series->columns, out += row_size)
		for (unsigned i = 0; i < varying_count; i++) {
			uint64_t word = row[places[i]] - varying[i].base;

			memcpy(out + varying[i].offset, &word, WORD);
		}
	memset(out, 0, WORD);
	ARRAY_APPEND(series->blocks, (struct series_block){ file->stored + file->latest_size, size,
							    *series_latest(series) });
	file->latest_size += size;
}

void series_make_room(struct series *series)
{
	if (series->count)
		pack(series, BLOCK_ROWS);
	else
		series->unpacked = vector_resized(NULL, (size_t)BLOCK_ROWS * series->columns, WORD);
}

void series_end(struct series *series)
{
	if (series->count)
		pack(series, (series->count - 1) % BLOCK_ROWS + 1);
	free(series->unpacked);
	series->unpacked = NULL;
}

void series_load(struct series *series, size_t block)
{
	series->packed = vector_resized(series->packed, series->blocks.items[block].size, 1);
	series->packed_block = block;
	series_file_read(series->file, &series->blocks.items[block], series->packed);
}

void series_release(struct series *series)
{
	free(series->packed);
	series->packed = NULL;
}

uint64_t series_find(struct series *series, uint64_t value)
{
	uint64_t block = COUNT_WHILE(series->blocks, each, each->last < value);
	uint64_t low = MIN(block * BLOCK_ROWS, series->count);
	uint64_t high = MIN(low + BLOCK_ROWS, series->count);

	while (low < high) {
		uint64_t middle = (low + high) / 2;

		if (row_value(series_row(series, middle), 0) < value)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
