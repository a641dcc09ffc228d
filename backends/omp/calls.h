/*
 * The calls that this backend records, for the generator; nothing defines them. Each lasts from a
 * callback's beginning to its end, and has its parameters but for the endpoint and the kind.
 */
#pragma once

#include <stddef.h>

void ompt_callback_target_emi(int device_num, void *task_data, void *target_task_data,
			      void *target_data, const void *codeptr_ra);
/* The result is dest_addr at the end, which is when an allocation has one. */
void *ompt_callback_target_data_op_emi(void *target_task_data, void *target_data, void *host_op_id,
				       void *src_addr, int src_device_num, void *dest_addr,
				       int dest_device_num, size_t bytes, const void *codeptr_ra);
void ompt_callback_target_submit_emi(void *target_data, void *host_op_id,
				     unsigned requested_num_teams);
void ompt_callback_parallel(void *encountering_task_data, void *parallel_data,
			    unsigned requested_parallelism, unsigned flags, const void *codeptr_ra);
