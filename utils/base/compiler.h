#pragma once

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NOT_INLINE __attribute__((noinline))
#define EXPORTED __attribute__((visibility("default")))
/* On a variable's declaration, this spares each use a load from the global offset table. */
#define HIDDEN __attribute__((visibility("hidden")))
/*
 * Ends the declaration of what the core exports to the backends' libraries. The symbol gets a
 * prefix, so that it collides with no name of the program's.
 */
#define SHARED(name) __asm__("thapi_core_" #name) EXPORTED
/* A preloaded library has static thread storage, which needs no call to reach. */
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

/* For what a starting sanitizer calls, such as dlsym, and for reads of the program's memory. */
#define UNSANITIZED __attribute__((no_sanitize("address", "thread")))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__SANITIZE_ADDRESS__)
#define UNDER_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#define UNDER_ADDRESS_SANITIZER __has_feature(address_sanitizer)
#else
#define UNDER_ADDRESS_SANITIZER 0
#endif

#if defined(__SANITIZE_THREAD__)
#define UNDER_SANITIZER 1
#elif defined(__has_feature)
#define UNDER_SANITIZER (UNDER_ADDRESS_SANITIZER || __has_feature(thread_sanitizer))
#else
#define UNDER_SANITIZER UNDER_ADDRESS_SANITIZER
#endif

/* For a parameter that a callback's type has, and this callback does not need. */
#define UNUSED __attribute__((unused))
#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))
