/* cmocka, after the headers that it expects. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Defines a case, for cmocka_unit_test(name). None has a fixture. */
#define TEST(name) static void name(__attribute__((unused)) void **state)
