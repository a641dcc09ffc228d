#include "xprof/store/run/roles.h"

#include "unit_tests/unit.h"

TEST(the_first_rule_that_names_a_function_gives_its_role)
{
	assert_int_equal(role_of("cl", "clEnqueueReadBuffer"), ROLE_TRANSFER);
	assert_int_equal(role_of("cl", "clEnqueueNDRangeKernel"), ROLE_SUBMIT);
	assert_int_equal(role_of("cuda", "cuStreamSynchronize_ptsz"), ROLE_WAIT);
	assert_int_equal(role_of("cudart", "cudaMallocAsync"), ROLE_ALLOCATE);
	assert_int_equal(role_of("ze", "zeEventQueryStatus"), ROLE_POLL);
}

TEST(anything_else_is_other)
{
	assert_int_equal(role_of("cl", "clGetDeviceIDs"), ROLE_OTHER);
	assert_int_equal(role_of("cuda", "clFinish"), ROLE_OTHER);
	assert_int_equal(role_of("unknown", "clFinish"), ROLE_OTHER);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_first_rule_that_names_a_function_gives_its_role),
		cmocka_unit_test(anything_else_is_other),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
