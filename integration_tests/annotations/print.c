/* Both C and C++. Prints, for each value, what the listing must say after "expression: ". */
#include <limits.h>
#include <locale.h>
#include <stdbool.h>
#include <stdio.h>
#include <thapi.h>

#ifdef __cplusplus
#include <string>
#define BY_LANGUAGE(c, cxx) cxx
#else
#define BY_LANGUAGE(c, cxx) c
#endif

#define BOTH 7, 8

enum colour { RED, GREEN = 5, BLUE = -3 };

static void expect(const char *expression, const char *value, const char *type)
{
	printf("\"%s\", value: \"%s\", type: \"%s\n", expression, value, type);
}

static int sum(int a, int b)
{
	return a + b;
}

#ifdef __cplusplus
namespace
{
enum class mode : unsigned char { fast = 1, exact = 127, far = 200 };

template <int A, int B> int product()
{
	return A * B;
}

struct limits {
	static const int most = 9;
};

void only_in_cxx()
{
	thapi_print(mode::exact, mode::far, static_cast<mode>(2), std::string("owned"), nullptr);
	expect("mode::exact", "exact", "");
	expect("mode::far", "200", "");
	expect("static_cast<mode>(2)", "2", "");
	expect("std::string(\\x22owned\\x22)", "owned", "std::");
	expect("nullptr", "0x0", "");
#if __cplusplus >= 201703L
	const std::string_view part("abcdef", 3);

	thapi_print(part);
	expect("part", "abc", "std::");
#endif
	thapi_print(product<2, 3>(), limits::most);
	expect("product<2, 3>()", "6", "int\"");
	expect("limits::most", "9", "int\"");
}
} // namespace
#endif

int main(void)
{
	const struct {
		int small : 3;
	} bits = { -2 };
	const enum colour colour = BLUE;
	const char *nowhere = (const char *)8;
	const char *none = NULL;
	char text[] = "a, b";
	int counter = 0;

	setlocale(LC_ALL, "");

	const int line = __LINE__ + 2;

	thapi_print(counter++);
	printf("\"counter++\", value: \"0\", type: \"int\", file: \"%s\", line: %d\n", __FILE__,
	       line);
	thapi_print(counter, LLONG_MIN, ULLONG_MAX, (char)',', (unsigned char)200, 0.1F, 1.0 / 3,
		    text, colour, (void *)0x1234, sum(1, 2), (bool)true);
	expect("counter", "1", "int\"");
	expect("LLONG_MIN", "-9223372036854775808", "long long");
	expect("ULLONG_MAX", "18446744073709551615", "");
	expect("(char)','", ",", "char\"");
	expect("(unsigned char)200", "200", "unsigned char\"");
	expect("0.1F", "0.1", "float\"");
	expect("1.0 / 3", "0.3333333333333333", "double\"");
	expect("text", "a, b", "char");
	expect("colour", BY_LANGUAGE("-3", "BLUE"), BY_LANGUAGE("int\"", "colour\""));
	expect("(void *)0x1234", "0x1234", BY_LANGUAGE("pointer", "void"));
	expect("sum(1, 2)", "3", "int\"");
	expect("(bool)true", "1", "bool\"");
	thapi_print(bits.small, nowhere, none, counter < 2, 2 != counter, &counter, sum);
	expect("bits.small", "-2", "");
	expect("nowhere", "(unreadable)", "");
	expect("none", "(null)", "");
	expect("counter < 2", "1", "");
#if !defined(__cplusplus) && !defined(__clang__)
	__extension__ const _Float32 real = 2.5F;

	thapi_print(real);
	expect("real", "2.5", "floating point");
#endif
	thapi_print(BOTH);
	expect("(BOTH)[1]", "8", "int\"");
	BY_LANGUAGE((void)0, only_in_cxx());
	for (int step = 0; step < 3; step++)
		thapi_print(step * 1.5);
	return counter - 1;
}
