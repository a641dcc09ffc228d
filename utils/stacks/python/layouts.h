/* Where CPython keeps what a stack needs, for each minor version, on 64-bit Linux. */
#pragma once

#include <stdint.h>

/* Offsets in bytes, mostly under CPython's names. Those that a version lacks are left out. */
struct python_layout {
	unsigned minor;
	struct {
		uint8_t thread_id;
		uint8_t frame;	/* or else the innermost frame is in `cframe` */
		uint8_t cframe; /* each call of the evaluation loop has one on the C stack */
	} thread;
	struct {
		uint8_t current_frame;
		uint8_t previous;
	} cframe;
	struct {
		uint8_t size; /* of what is read */
		uint8_t previous;
		uint8_t code;
		uint8_t instruction; /* in 3.10 its number, and later its address */
		uint8_t owner;
	} frame;
	struct {
		uint8_t filename;
		uint8_t name; /* the qualified one, where there is one */
		uint8_t firstlineno;
		uint8_t linetable;
		uint8_t firsttraceable;
		uint8_t instructions; /* what is read ends there */
	} code;
	/* The sizes of the headers of str. */
	uint8_t ascii_header, compact_header;
};

/* What all these versions share. */
enum {
	OBJECT_TYPE = 8,
	OBJECT_LENGTH = 16, /* of bytes, and of str */
	BYTES_DATA = 32,
	STR_STATE = 32,
	STR_IS_COMPACT = 1 << 5,
	STR_IS_ASCII = 1 << 6,
	LARGEST_THREAD_STATE = 512,
	INSTRUCTION_SIZE = 2,
	OWNED_BY_GENERATOR = 1,
	OWNED_BY_C_STACK = 3,
};
#define STR_CHARACTER_SIZE(state) ((state) >> 2 & 7)

#define PYTHON_VERSIONS_READ "3.10 to 3.13"

/* NULL for any other version. */
const struct python_layout *python_layout_of(unsigned major, unsigned minor);
