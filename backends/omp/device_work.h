/*
 * Kernels, copies and memory as the device's, which is what --explain goes by. Where the driver
 * below is traced, its backend has them already, and only the bytes are counted here.
 */
#pragma once

#include "utils/intercept/call.h"

struct data_op {
	int kind; /* without OMPT_ASYNC */
	uintptr_t source, destination;
	int source_device, destination_device;
	uint64_t bytes;
};

void device_work_add_device(int number, const char *type);

void device_work_begin_region(int device, const void *code);
void device_work_end_region(void);
void device_work_begin_data_op(const struct data_op *op);
void device_work_end_data_op(const struct call *call, const struct data_op *op);
void device_work_end_kernel(const struct call *call);
