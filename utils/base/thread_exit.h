/* Runs a function when this thread ends, or calls exit() and before any exit handler. */
#pragma once

#include <stddef.h>

#include "utils/base/compiler.h"

/* glibc's way to register a destructor of a C++ thread_local. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);
extern HIDDEN void *__dso_handle;
/* NOLINTEND(bugprone-reserved-identifier) */

/* It never runs if the thread is already past that point. */
static inline void at_thread_exit(void (*function)(void *unused))
{
	__cxa_thread_atexit_impl(function, NULL, &__dso_handle);
}
