/* One function each of Sysman and the tools API, and the empty tables that loaders insist on. */
#pragma GCC visibility push(default)
#include <level_zero/zes_ddi.h>
#include <level_zero/zet_ddi.h>
#pragma GCC visibility pop

static ze_result_t get_state(zes_device_handle_t device, zes_device_state_t *state)
{
	state->reset = ZES_RESET_REASON_FLAG_WEDGED | ZES_RESET_REASON_FLAG_REPAIR;
	state->repaired = ZES_REPAIR_STATUS_PERFORMED;
	return ZE_RESULT_SUCCESS;
}

static ze_result_t get_metric_groups(zet_device_handle_t device, uint32_t *count,
				     zet_metric_group_handle_t *groups)
{
	*count = 0;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zesGetDeviceProcAddrTable(ze_api_version_t version, zes_device_dditable_t *pDdiTable)
{
	pDdiTable->pfnGetState = get_state;
	return ZE_RESULT_SUCCESS;
}

ze_result_t zetGetMetricGroupProcAddrTable(ze_api_version_t version,
					   zet_metric_group_dditable_t *pDdiTable)
{
	pDdiTable->pfnGet = get_metric_groups;
	return ZE_RESULT_SUCCESS;
}

/* Under a name of its own in C, since the headers declare some of these with other types. */
#define EMPTY(table)                                                     \
	__attribute__((visibility("default")))                           \
	ze_result_t empty_##table(void) __asm__(#table "ProcAddrTable"); \
	ze_result_t empty_##table(void)                                  \
	{                                                                \
		return ZE_RESULT_SUCCESS;                                \
	}

/* clang-format off */
EMPTY(zeGetSampler) EMPTY(zeGetPhysicalMem) EMPTY(zeGetVirtualMem)
EMPTY(zesGetDriver) EMPTY(zesGetScheduler) EMPTY(zesGetPerformanceFactor) EMPTY(zesGetPower)
EMPTY(zesGetFrequency) EMPTY(zesGetEngine) EMPTY(zesGetStandby) EMPTY(zesGetFirmware) EMPTY(zesGetMemory)
EMPTY(zesGetFabricPort) EMPTY(zesGetTemperature) EMPTY(zesGetPsu) EMPTY(zesGetFan) EMPTY(zesGetLed)
EMPTY(zesGetRas) EMPTY(zesGetDiagnostics)
EMPTY(zetGetDevice) EMPTY(zetGetContext) EMPTY(zetGetCommandList) EMPTY(zetGetModule) EMPTY(zetGetKernel)
EMPTY(zetGetMetric) EMPTY(zetGetMetricStreamer) EMPTY(zetGetMetricQueryPool) EMPTY(zetGetMetricQuery)
EMPTY(zetGetTracerExp) EMPTY(zetGetDebug)
	/* clang-format on */
