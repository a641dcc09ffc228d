/* The part of XPTI, DPC++'s tracing framework, that is used here. Its own headers are C++. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An end is its beginning plus one. */
enum xpti_notice {
	XPTI_TASK = 10,
	XPTI_WAIT = 22,
	XPTI_ALLOCATION = 32,
	XPTI_RELEASE = 34,
	XPTI_DIAGNOSTIC = 126, /* the runtime makes an exception */
};

#define XPTI_END 1

struct xpti_event;

/* What a buffer's allocation has in place of an event. */
struct xpti_buffer_memory {
	uintptr_t object, address;
	size_t bytes;
};

typedef void xpti_callback(uint16_t notice, struct xpti_event *parent, struct xpti_event *event,
			   uint64_t instance, const void *data);

struct source_place {
	const char *name; /* a kernel's, or else that of the function with that line; or NULL */
	const char *file; /* NULL if it is not known */
	unsigned line;
};

/* `framework` is any address in its library. False if that lacks a function. */
bool xpti_connect(const void *framework);
void xpti_subscribe(const char *stream, uint16_t notice, xpti_callback *callback);

/* Both take NULL. The texts last as long as the framework. */
struct source_place xpti_place(struct xpti_event *event);
/* A number of the event's metadata, or 0. It is slow, for the framework takes locks. */
uint64_t xpti_number(struct xpti_event *event, const char *key);
