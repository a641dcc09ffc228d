/* An add-on's events, as the generator describes them to provider.c. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* How LTTng shows a field. Structures and lists of strings are sequences of bytes. */
enum provider_form { FORM_NUMBER, FORM_STRING, FORM_NUMBERS, FORM_BYTES };
enum provider_base { BASE_UNSIGNED, BASE_SIGNED, BASE_HEXADECIMAL, BASE_COUNT };

struct provider_field {
	const char *name;
	uint32_t size; /* of an element; 0 for text */
	uint8_t form;
	uint8_t base;
	bool is_pointee; /* it is stored after a capture and a count */
};

struct provider_event {
	const char *provider;
	const char *name;
	const struct provider_field *fields;
	unsigned field_count;
};

/* By their ids in the schema. */
extern const struct provider_event provider_events[];
extern const unsigned provider_event_count;
