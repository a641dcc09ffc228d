/* thapi_print() for C++11. Programs include thapi.h. */
#ifndef THAPI_PRINT_HPP
#define THAPI_PRINT_HPP

/* A program may include thapi.h inside extern "C". */
extern "C++" {

#include <cstddef>
#include <initializer_list>
#include <type_traits>

#include "tracer.h"

namespace thapi_detail
{

/* Compilers spell out template arguments, which is the only way to these names. */
template <class T> const char *spell()
{
	return __PRETTY_FUNCTION__;
}
template <class T, T Value> const char *spell()
{
	return __PRETTY_FUNCTION__;
}

/* A number that the enumeration cannot hold is no constant, and so picks this one. */
template <class T, int Number> const char *name_if(T, long)
{
	return nullptr;
}
template <class T, int Number, T Value = static_cast<T>(Number)> const char *name_if(T value, int)
{
	return value == Value ? spell<T, Value>() : nullptr;
}

template <class T, int First, int Count> struct enumerators {
	static const char *find(T value)
	{
		const char *name = enumerators<T, First, Count / 2>::find(value);

		return name ? name
			    : enumerators<T, First + Count / 2, Count - Count / 2>::find(value);
	}
};

template <class T, int First> struct enumerators<T, First, 1> {
	static const char *find(T value)
	{
		return name_if<T, First>(value, 0);
	}
};

template <bool Condition> using when = typename std::enable_if<Condition>::type;

template <class T> when<std::is_integral<T>::value> fill(thapi_value &to, const T &value)
{
	static_assert(sizeof(T) <= sizeof(to.as), "thapi_print takes no 128-bit integer");
	to.kind = std::is_same<T, char>::value ? THAPI_CHARACTER
		  : std::is_signed<T>::value   ? THAPI_SIGNED
					       : THAPI_UNSIGNED;
	to.as.natural = static_cast<uint64_t>(value);
}

template <class T> when<std::is_floating_point<T>::value> fill(thapi_value &to, const T &value)
{
	to.kind = THAPI_REAL;
	to.as.real = static_cast<double>(value);
}

template <class T> when<std::is_enum<T>::value> fill(thapi_value &to, const T &value)
{
	fill(to, +static_cast<typename std::underlying_type<T>::type>(value));
	to.name = enumerators<T, -16, 144>::find(value);
}

template <class T> void fill(thapi_value &to, T *value)
{
	to.kind = std::is_same<const T, const char>::value ? THAPI_TEXT : THAPI_POINTER;
	to.as.natural = reinterpret_cast<uintptr_t>(value);
}

inline void fill(thapi_value &to, std::nullptr_t)
{
	to.kind = THAPI_POINTER;
}

/* A string or a view of one, which may have no NUL. It is longer than what the tracer keeps. */
struct text_copy {
	char text[1026];
};

inline void fill(thapi_value &to, const text_copy &copy)
{
	fill(to, &copy.text[0]);
}

template <class T, class = when<std::is_same<typename T::traits_type::char_type, char>::value>>
text_copy held(const T &string, int)
{
	text_copy copy;
	std::size_t length = string.size() < sizeof(copy) ? string.size() : sizeof(copy) - 1;

	T::traits_type::copy(copy.text, string.data(), length);
	copy.text[length] = '\0';
	return copy;
}

template <class T> const T &held(const T &value, long)
{
	static_assert(
		std::is_scalar<T>::value,
		"thapi_print takes numbers, enums, pointers and strings; convert this to one");
	return value;
}

template <class T, class Held> thapi_value describe(const Held &value)
{
	thapi_value described = thapi_value();

	described.type = spell<T>();
	fill(described, value);
	return described;
}

inline void pass_on(const char *file, unsigned line, const char *expressions,
		    std::initializer_list<thapi_value> values)
{
	THAPI_FIND_(thapi_tracer_print)
	(file, line, expressions, values.begin(), static_cast<unsigned>(values.size()));
}

/* By value, since a reference would need a definition of each static constant. */
template <class... T>
inline void print(const char *file, unsigned line, const char *expressions, T... values)
{
	static_assert(sizeof...(T) >= 1 && sizeof...(T) <= 12, "thapi_print takes up to 12 values");
	if (THAPI_FIND_(thapi_tracer_print))
		pass_on(file, line, expressions, { describe<T>(held(values, 0))... });
}

} // namespace thapi_detail
}

#define thapi_print(...) ::thapi_detail::print(__FILE__, __LINE__, #__VA_ARGS__, __VA_ARGS__)

#endif
