/* Reading an interpreter's memory while it may be freed. */
#include <string.h>
#include <sys/mman.h>

#include "unit_tests/unit.h"
#include "utils/stacks/python/copies.h"
#include "utils/stacks/python/decoding.h"

#define PAGE ((size_t)64 << 10)

static char *map(size_t size)
{
	char *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	assert_true(bytes != MAP_FAILED);
	return bytes;
}

TEST(a_piece_is_copied_afresh_and_one_that_is_gone_does_not_fault)
{
	char *bytes = map(2 * PAGE);
	struct copies *copies = copies_renew();

	assert_string_equal(copies_read(copies, (uintptr_t)bytes + PAGE, 4), "");
	assert_string_equal(copies_read(copies, (uintptr_t)bytes, 4), "");
	memcpy(bytes, "new", 4);
	assert_string_equal(copies_read(copies_renew(), (uintptr_t)bytes, 4), "new");
	mprotect(bytes + PAGE, PAGE, PROT_NONE);
	memcpy(bytes, "end", 4);
	copies = copies_renew();
	assert_null(copies_read(copies, (uintptr_t)bytes + PAGE, 4));
	assert_string_equal(copies_read(copies, (uintptr_t)bytes, 4), "end");
	munmap(bytes, 2 * PAGE);
}

TEST(more_pieces_and_bytes_than_are_kept_are_read_rightly)
{
	const size_t count = 1500;
	char *bytes = map(PAGE);

	for (size_t round = 0; round < 40; round++) {
		size_t size = round < 20 ? 8 : COPIES_LARGEST_PIECE;

		for (size_t i = 0; i < count + size; i++)
			bytes[i] = (char)(i * 7 + round);

		struct copies *copies = copies_renew();

		for (size_t i = 0; i < count; i += size == 8 ? 1 : 30)
			assert_memory_equal(copies_read(copies, (uintptr_t)bytes + i, size),
					    bytes + i, size);
	}
	munmap(bytes, PAGE);
}

TEST(a_line_table_that_ends_early_is_not_read_beyond_its_end)
{
	/* One instruction with no columns, whose line is 2,048 further. */
	static const uint8_t entry[] = { 0x80 | 13 << 3, 64, 64, 1 };
	uint8_t *end = (uint8_t *)map(2 * PAGE) + PAGE;

	mprotect(end, PAGE, PROT_NONE);
	assert_int_equal(python_line_of(11, entry, sizeof(entry), 5, 0), 5 + 2048);
	for (size_t size = 0; size <= sizeof(entry); size++) {
		memcpy(end - size, entry, size);
		assert_int_equal(python_line_of(11, end - size, size, 5, 1), 0);
		assert_int_equal(python_line_of(10, end - size, size, 5, 1000), 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_piece_is_copied_afresh_and_one_that_is_gone_does_not_fault),
		cmocka_unit_test(more_pieces_and_bytes_than_are_kept_are_read_rightly),
		cmocka_unit_test(a_line_table_that_ends_early_is_not_read_beyond_its_end),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
