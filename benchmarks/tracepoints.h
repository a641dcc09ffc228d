/* Plain LTTng-UST tracepoints, with the fields of the two events of OpenCL's cheapest call. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER bare
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "benchmarks/tracepoints.h"

#if !defined(BENCHMARKS_TRACEPOINTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define BENCHMARKS_TRACEPOINTS_H

#include <lttng/tracepoint.h>

/* clang-format off */
LTTNG_UST_TRACEPOINT_EVENT(bare, entry,
	LTTNG_UST_TP_ARGS(uint64_t, number, const uint64_t *, size),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(uint64_t, thapi_run, number)
		lttng_ust_field_integer(uint64_t, thapi_stream, number)
		lttng_ust_field_integer(uint64_t, thapi_ticks, number)
		lttng_ust_field_integer_hex(uint64_t, platform, number)
		lttng_ust_field_integer(uint32_t, param_name, number)
		lttng_ust_field_integer(uint64_t, param_value_size, 0)
		lttng_ust_field_integer_hex(uint64_t, param_value, 0)
		lttng_ust_field_integer_hex(uint64_t, param_value_size_ret, (uintptr_t)size)))

LTTNG_UST_TRACEPOINT_EVENT(bare, exit,
	LTTNG_UST_TP_ARGS(uint64_t, number, const uint64_t *, size),
	LTTNG_UST_TP_FIELDS(
		lttng_ust_field_integer(uint64_t, thapi_run, number)
		lttng_ust_field_integer(uint64_t, thapi_stream, number)
		lttng_ust_field_integer(uint64_t, thapi_ticks, number)
		lttng_ust_field_integer(uint8_t, failed, 0)
		lttng_ust_field_integer(int32_t, result, 0)
		lttng_ust_field_integer(uint8_t, _param_value_vals_capture, 0)
		lttng_ust_field_sequence(uint8_t, param_value_vals, "", uint32_t, 0)
		lttng_ust_field_integer(uint8_t, _param_value_size_ret_val_capture, 0)
		lttng_ust_field_sequence(uint64_t, param_value_size_ret_val, size, uint32_t, 1)))
/* clang-format on */

#endif

#include <lttng/tracepoint-event.h>
