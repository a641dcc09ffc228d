/* cmocka, after the headers that it expects. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* iprof has a function of that name. */
#undef fail

/* Defines a case, for cmocka_unit_test(name). None has a fixture. */
#define TEST(name) static void name(__attribute__((unused)) void **state)
