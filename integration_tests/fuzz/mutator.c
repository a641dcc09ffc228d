/*
 * Most of libFuzzer's own changes shift what follows them, and a reader then stops there. So most
 * inputs instead keep their shape, and get other values in some of their numbers.
 */
#pragma clang section data = "" bss = ""

#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* They choose the command and the file. */
#define HEAD_SIZE 2

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

static size_t below(size_t limit, unsigned *seed)
{
	return (size_t)rand_r(seed) % limit;
}

/* Small, near the old value, or near a power of two. */
static uint64_t other_value(uint64_t old, unsigned bits, unsigned *seed)
{
	uint64_t near = below(3, seed) - 1;

	switch (below(5, seed)) {
	case 0:
		return below(2, seed) ? near : below(64, seed);
	case 1:
		return old + (near << below(bits, seed));
	case 2:
		return old + (near << below(8, seed));
	case 3:
		return (1ull << (bits - 1)) + near;
	default:
		return (1ull << below(bits, seed)) + near;
	}
}

/* An event's fields have no alignment, but as a rule each starts after the zeros of the last. */
static void change_word(uint8_t *data, size_t size, unsigned *seed)
{
	size_t width = 1u << below(4, seed);
	size_t at = below(size - sizeof(uint64_t), seed);
	uint64_t value = 0;

	if (below(2, seed))
		at -= at % width;
	else
		while (at && (data[at - 1] || !data[at]))
			at--;
	memcpy(&value, data + at, width);
	value = other_value(value, 8 * (unsigned)width, seed);
	memcpy(data + at, &value, width);
}

/* Returns the new size. */
static size_t change_digits(uint8_t *data, size_t size, size_t most, unsigned *seed)
{
	size_t start = below(size, seed);
	uint64_t old = 0;
	char digits[24];

	while (start < size && !isdigit(data[start]))
		start++;
	while (start && isdigit(data[start - 1]))
		start--;

	size_t end = start;

	for (; end < size && isdigit(data[end]); end++)
		old = 10 * old + data[end] - '0';

	uint64_t value = other_value(old, below(2, seed) ? 64 : 32, seed);
	size_t length = (size_t)sprintf(digits, "%" PRId64, (int64_t)value);

	if (start == end || size - (end - start) + length > most)
		return size;
	memmove(data + start + length, data + end, size - end);
	memcpy(data + start, digits, length);
	return size - (end - start) + length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
	if (size < 64 || !below(4, &seed))
		return LLVMFuzzerMutate(data, size, most);
	if (!below(4, &seed))
		data[0] = (uint8_t)rand_r(&seed);
	data += HEAD_SIZE;
	size -= HEAD_SIZE;

	bool is_text = !memchr(data, 0, size);

	for (size_t changes = 1u << below(4, &seed); changes; changes--)
		if (is_text)
			size = change_digits(data, size, most - HEAD_SIZE, &seed);
		else
			change_word(data, size, &seed);
	return HEAD_SIZE + size;
}
