/* thapi_print() for C11. Programs include thapi.h. */
#ifndef THAPI_PRINT_H
#define THAPI_PRINT_H

#include "tracer.h"

#define THAPI_DESCRIBER_(function, parameter, type, kind, member, conversion)                  \
	THAPI_INLINE_ struct thapi_value function(parameter value)                             \
	{                                                                                      \
		return (struct thapi_value){ 0, type, kind, { .member = (conversion)value } }; \
	}
#define THAPI_SIGNED_(function, type) \
	THAPI_DESCRIBER_(function, type, #type, THAPI_SIGNED, integer, int64_t)
#define THAPI_UNSIGNED_(function, type) \
	THAPI_DESCRIBER_(function, type, #type, THAPI_UNSIGNED, natural, uint64_t)
#define THAPI_REAL_(function, type) \
	THAPI_DESCRIBER_(function, type, #type, THAPI_REAL, real, double)

/* clang-format off */
THAPI_SIGNED_(thapi_signed_char_, signed char)
THAPI_SIGNED_(thapi_short_, short)
THAPI_SIGNED_(thapi_int_, int)
THAPI_SIGNED_(thapi_long_, long)
THAPI_SIGNED_(thapi_long_long_, long long)
THAPI_UNSIGNED_(thapi_unsigned_char_, unsigned char)
THAPI_UNSIGNED_(thapi_unsigned_short_, unsigned short)
THAPI_UNSIGNED_(thapi_unsigned_, unsigned int)
THAPI_UNSIGNED_(thapi_unsigned_long_, unsigned long)
THAPI_UNSIGNED_(thapi_unsigned_long_long_, unsigned long long)
THAPI_REAL_(thapi_float_, float)
THAPI_REAL_(thapi_double_, double)
THAPI_REAL_(thapi_long_double_, long double)
THAPI_DESCRIBER_(thapi_bool_, _Bool, "bool", THAPI_UNSIGNED, natural, uint64_t)
THAPI_DESCRIBER_(thapi_char_, char, "char", THAPI_CHARACTER, integer, int64_t)
THAPI_DESCRIBER_(thapi_text_, const char *, "char *", THAPI_TEXT, text, const char *)
THAPI_DESCRIBER_(thapi_pointer_, uintptr_t, "pointer", THAPI_POINTER, natural, uint64_t)
THAPI_DESCRIBER_(thapi_other_real_, long double, "floating point", THAPI_REAL, real, double)
THAPI_DESCRIBER_(thapi_bit_field_, long long, "bit-field", THAPI_SIGNED, integer, int64_t)

/* Its name is the compiler's message. */
void thapi_print_does_not_take_this_type(void);

#define THAPI_IS_LIKE_(value, sample) (__builtin_classify_type(value) == __builtin_classify_type(sample))
#define THAPI_IS_POINTER_(value) THAPI_IS_LIKE_(value, (void *)0)
#define THAPI_DESCRIBE_(value) \
	_Generic((value), \
		_Bool: thapi_bool_, char: thapi_char_, signed char: thapi_signed_char_, \
		short: thapi_short_, int: thapi_int_, long: thapi_long_, long long: thapi_long_long_, \
		unsigned char: thapi_unsigned_char_, unsigned short: thapi_unsigned_short_, \
		unsigned: thapi_unsigned_, unsigned long: thapi_unsigned_long_, \
		unsigned long long: thapi_unsigned_long_long_, \
		float: thapi_float_, double: thapi_double_, long double: thapi_long_double_, \
		char *: thapi_text_, const char *: thapi_text_, \
		__int128_t: thapi_print_does_not_take_this_type, \
		__uint128_t: thapi_print_does_not_take_this_type, \
		default: __builtin_choose_expr(THAPI_IS_POINTER_(value), thapi_pointer_, \
			__builtin_choose_expr(THAPI_IS_LIKE_(value, 0.0), thapi_other_real_, \
			__builtin_choose_expr(THAPI_IS_LIKE_(value, 0), thapi_bit_field_, \
				thapi_print_does_not_take_this_type)))) \
	(_Generic((value), char *: (value), const char *: (value), \
		default: __builtin_choose_expr(THAPI_IS_POINTER_(value), (uintptr_t)(value), (value))))

/* The comma lets a bit-field initialise an __auto_type. */
#define THAPI_ADD_(expression) \
	{ \
		__extension__ __auto_type thapi_value_ = ((void)0, (expression)); \
		thapi_values_[thapi_count_++] = THAPI_DESCRIBE_(thapi_value_); \
	}
#define THAPI_ADD_1_(a) THAPI_ADD_(a)
#define THAPI_ADD_2_(a, ...) THAPI_ADD_(a) THAPI_ADD_1_(__VA_ARGS__)
#define THAPI_ADD_3_(a, ...) THAPI_ADD_(a) THAPI_ADD_2_(__VA_ARGS__)
#define THAPI_ADD_4_(a, ...) THAPI_ADD_(a) THAPI_ADD_3_(__VA_ARGS__)
#define THAPI_ADD_5_(a, ...) THAPI_ADD_(a) THAPI_ADD_4_(__VA_ARGS__)
#define THAPI_ADD_6_(a, ...) THAPI_ADD_(a) THAPI_ADD_5_(__VA_ARGS__)
#define THAPI_ADD_7_(a, ...) THAPI_ADD_(a) THAPI_ADD_6_(__VA_ARGS__)
#define THAPI_ADD_8_(a, ...) THAPI_ADD_(a) THAPI_ADD_7_(__VA_ARGS__)
#define THAPI_ADD_9_(a, ...) THAPI_ADD_(a) THAPI_ADD_8_(__VA_ARGS__)
#define THAPI_ADD_10_(a, ...) THAPI_ADD_(a) THAPI_ADD_9_(__VA_ARGS__)
#define THAPI_ADD_11_(a, ...) THAPI_ADD_(a) THAPI_ADD_10_(__VA_ARGS__)
#define THAPI_ADD_12_(a, ...) THAPI_ADD_(a) THAPI_ADD_11_(__VA_ARGS__)
#define THAPI_ADD_13_(...) _Static_assert(0, "thapi_print takes up to 12 values");
#define THAPI_PICK_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, chosen, ...) chosen
#define THAPI_ADD_ALL_(...) \
	THAPI_PICK_(__VA_ARGS__, THAPI_ADD_13_, THAPI_ADD_13_, THAPI_ADD_13_, THAPI_ADD_13_, \
		THAPI_ADD_12_, THAPI_ADD_11_, THAPI_ADD_10_, THAPI_ADD_9_, THAPI_ADD_8_, THAPI_ADD_7_, \
		THAPI_ADD_6_, THAPI_ADD_5_, THAPI_ADD_4_, THAPI_ADD_3_, THAPI_ADD_2_, THAPI_ADD_1_, 0)(__VA_ARGS__)

#define thapi_print(...) \
	do { \
		struct thapi_value thapi_values_[12]; \
		unsigned thapi_count_ = 0; \
		THAPI_ADD_ALL_(__VA_ARGS__) \
		thapi_print_values_(__FILE__, __LINE__, #__VA_ARGS__, thapi_values_, thapi_count_); \
	} while (0)
/* clang-format on */

/* The tracer gets a copy, so that without one the compiler need not store the values at all. */
THAPI_INLINE_ __attribute__((always_inline)) void
thapi_print_values_(const char *file, unsigned line, const char *expressions,
		    const struct thapi_value *values, unsigned count)
{
	if (THAPI_FIND_(thapi_tracer_print)) {
		struct thapi_value copy[12];

		for (unsigned i = 0; i < count; i++)
			copy[i] = values[i];
		THAPI_FIND_(thapi_tracer_print)(file, line, expressions, copy, count);
	}
}

#endif
