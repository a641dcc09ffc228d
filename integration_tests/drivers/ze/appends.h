#pragma once

#include "integration_tests/drivers/ze/driver.h"

void fill_in_appends(ze_command_list_dditable_t *table);
