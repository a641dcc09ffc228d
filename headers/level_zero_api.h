/* Level Zero's core, Sysman and tools APIs. */
#pragma once

#include <level_zero/ze_api.h>
#include <level_zero/zes_api.h>
#include <level_zero/zet_api.h>

/* Of API 1.14. SYCL launches every kernel through it on a driver that has it. */
#ifdef THAPI_ZE_DECLARES_LAUNCH_WITH_ARGUMENTS
typedef struct {
	uint32_t groupSizeX, groupSizeY, groupSizeZ;
} ze_group_size_t;

/* clang-format off */
ZE_APIEXPORT ze_result_t ZE_APICALL zeCommandListAppendLaunchKernelWithArguments(
	ze_command_list_handle_t hCommandList, ///< [in]
	ze_kernel_handle_t hKernel, ///< [in]
	ze_group_count_t groupCounts, ///< [in]
	ze_group_size_t groupSizes, ///< [in]
	void **pArguments, ///< [in]
	const void *pNext, ///< [in]
	ze_event_handle_t hSignalEvent, ///< [in]
	uint32_t numWaitEvents, ///< [in]
	ze_event_handle_t *phWaitEvents ///< [in][range(0, numWaitEvents)]
);
/* clang-format on */
#endif
