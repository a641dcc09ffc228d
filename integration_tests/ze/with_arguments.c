/* A launch through a function of API 1.14. With -DLOADER, what a loader of that version adds. */
#include "headers/level_zero_api.h"
#include "integration_tests/ze/setup.h"

#ifdef LOADER
ze_result_t zeCommandListAppendLaunchKernelWithArguments(
	ze_command_list_handle_t list, ze_kernel_handle_t work, ze_group_count_t groups,
	ze_group_size_t size, void **arguments, const void *extension, ze_event_handle_t signal,
	uint32_t count, ze_event_handle_t *waits)
{
	REQUIRE(size.groupSizeZ == 6 && !arguments && !extension);
	return zeCommandListAppendLaunchKernel(list, work, &groups, signal, count, waits);
}
#else
int main(void)
{
	open_device();
	CHECK(zeCommandListAppendLaunchKernelWithArguments(
		immediate_list(0), kernel("work"), (ze_group_count_t){ 7, 1, 1 },
		(ze_group_size_t){ 4, 5, 6 }, NULL, NULL, NULL, 0, NULL));
	expect_each("work[{7,1,1}, {4,5,6}]", 1, KERNEL_NS(7));
	return 0;
}
#endif
