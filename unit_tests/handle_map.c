#include <stdlib.h>

#include "unit_tests/unit.h"
#include "utils/base/handle_map.h"

#define KEYS 500

TEST(random_operations_agree_with_a_plain_array)
{
	static void *expected[KEYS];
	struct handle_map map = { 0 };

	for (int step = 0; step < 500000; step++) {
		long index = random() % KEYS;
		uintptr_t key = (uintptr_t)(index + 1) * 4096;

		assert_ptr_equal(handle_map_get(&map, key), expected[index]);
		if (random() % 2) {
			expected[index] = &expected[random() % KEYS];
			assert_true(handle_map_put(&map, key, expected[index]));
		} else {
			assert_ptr_equal(handle_map_remove(&map, key), expected[index]);
			expected[index] = NULL;
		}
	}
	assert_null(handle_map_get(&map, 0));
	assert_null(handle_map_remove(&map, 0));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(random_operations_agree_with_a_plain_array),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
