/* The same device work through each API, for what must hold on every backend. */
#pragma once

#include "integration_tests/helpers/scenario.h"

#define WORK_BUFFER_SIZE 4096
#ifndef WORK_KERNEL_NAMES
#define WORK_KERNEL_NAMES "_Z5saxpyPfi", "_ZN2ns5scaleIifEEvT_T0_", "plain"
#endif

enum work_kernel { SAXPY, SCALE, PLAIN, WORK_KERNELS };

void work_open(void);
void work_launch(enum work_kernel which);
/* Each number gives another shape. */
void work_launch_shaped(unsigned number);
void work_to_device(size_t bytes);
void work_to_host(size_t bytes);
void work_on_device(size_t bytes);
void work_fill(size_t bytes);
void work_wait(void);
/* Gives so many new queues a kernel that does not end. */
void work_keep_queues_busy(int count);
void *work_allocate(size_t bytes);
void work_free(void *memory);
/* Makes one call that fails, and always with the same status. */
void work_fail(void);
