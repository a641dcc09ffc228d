/* A module has whatever kernel is asked for. A destroyed kernel's handle is reused. */
#include "integration_tests/drivers/ze/driver.h"

#define MAX_KERNELS 64

static const char *names[MAX_KERNELS];

static ze_result_t create_module(ze_context_handle_t context, ze_device_handle_t device,
				 const ze_module_desc_t *description, ze_module_handle_t *module,
				 ze_module_build_log_handle_t *log)
{
	*module = malloc(1);
	if (log)
		*log = malloc(1);
	return OK;
}

static ze_result_t create(ze_module_handle_t module, const ze_kernel_desc_t *description,
			  ze_kernel_handle_t *kernel)
{
	ENTER();
	for (unsigned i = 0; i < MAX_KERNELS; i++)
		if (!names[i]) {
			names[i] = strdup(description->pKernelName);
			*kernel = (ze_kernel_handle_t)&names[i];
			return OK;
		}
	return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
}

static ze_result_t destroy(ze_kernel_handle_t kernel)
{
	*(const char **)kernel = NULL;
	return OK;
}

static ze_result_t give_text(const char *text, size_t *size, char *to)
{
	if (to)
		snprintf(to, *size, "%s", text);
	*size = strlen(text) + 1;
	return OK;
}

static ze_result_t get_name(ze_kernel_handle_t kernel, size_t *size, char *name)
{
	return give_text(*(const char **)kernel, size, name);
}

static ze_result_t get_log(ze_module_build_log_handle_t log, size_t *size, char *text)
{
	return give_text("", size, text);
}

static ze_result_t suggest_group_size(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z,
				      uint32_t *size_x, uint32_t *size_y, uint32_t *size_z)
{
	*size_x = *size_y = *size_z = 1;
	return OK;
}

/* For what changes nothing here. */
static ze_result_t accept(void)
{
	return OK;
}

ze_result_t zeGetModuleProcAddrTable(ze_api_version_t version, ze_module_dditable_t *pDdiTable)
{
	pDdiTable->pfnCreate = create_module;
	pDdiTable->pfnDestroy = (void *)accept;
	pDdiTable->pfnGetProperties = (void *)accept;
	return OK;
}

ze_result_t zeGetModuleBuildLogProcAddrTable(ze_api_version_t version,
					     ze_module_build_log_dditable_t *pDdiTable)
{
	pDdiTable->pfnGetString = get_log;
	pDdiTable->pfnDestroy = (void *)accept;
	return OK;
}

ze_result_t zeGetKernelProcAddrTable(ze_api_version_t version, ze_kernel_dditable_t *pDdiTable)
{
	pDdiTable->pfnCreate = create;
	pDdiTable->pfnDestroy = destroy;
	pDdiTable->pfnGetName = get_name;
	pDdiTable->pfnSuggestGroupSize = suggest_group_size;
	pDdiTable->pfnSetGroupSize = (void *)accept;
	pDdiTable->pfnSetArgumentValue = (void *)accept;
	pDdiTable->pfnSetIndirectAccess = (void *)accept;
	pDdiTable->pfnGetProperties = (void *)accept;
	return OK;
}
