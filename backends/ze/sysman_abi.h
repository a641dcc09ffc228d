/* As much of Sysman's structures as sysman.c reads, so that iprof samples Intel's GPUs whichever
 * headers it was built with. The tests' stand-in is compiled with the real ones. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
	SYSMAN_DEVICE_LOST = 0x70000001,
	SYSMAN_NOT_PERMITTED = 0x70010000,
	SYSMAN_UNINITIALIZED = 0x78000001,
	SYSMAN_UNSUPPORTED = 0x78000003,
};

enum {
	TYPE_DEVICE = 0x1,
	TYPE_ENGINE = 0x5,
	TYPE_FREQUENCY = 0x9,
	TYPE_MEMORY = 0xb,
	TYPE_POWER = 0xd,
	TYPE_TEMPERATURE = 0x14,
	TYPE_FREQUENCY_STATE = 0x1b,
	TYPE_MEMORY_STATE = 0x1e,
	TYPE_POWER_EXTENSION = 0x28,
};

enum { DEVICE_IS_INTEGRATED = 1 };
enum { ENGINES_ALL = 0, ENGINES_COMPUTE = 1, ENGINES_COPY = 3 };
enum { FREQUENCY_OF_GPU, FREQUENCY_OF_MEMORY };
enum { TEMPERATURE_OF_ALL, TEMPERATURE_OF_GPU, TEMPERATURE_OF_MEMORY };
enum { POWER_UNKNOWN, POWER_OF_CARD, POWER_OF_PACKAGE, POWER_OF_STACK, POWER_OF_MEMORY };

/* For power, current and heat. Bits 5 and 6 only say that a range was set. */
#define SYSMAN_THROTTLING (~0x60u)

struct sysman_header {
	uint32_t type;
	void *next;
};

/* It has room for the largest of them. */
struct sysman_properties {
	struct sysman_header header;
	union {
		struct {
			uint32_t kind;
			uint8_t is_on_tile;
			uint32_t tile;
		} component;
		struct {
			uint8_t is_on_tile;
			uint32_t tile;
		} power;
		struct {
			struct sysman_header header;
			uint32_t kind, vendor, id, flags;
		} device;
		uint64_t room[256];
	};
};

struct sysman_power_extension {
	struct sysman_header header;
	uint32_t domain;
	void *default_limit;
};

/* Of energy in microjoules, and of an engine's active time. */
struct sysman_counter {
	uint64_t count, microseconds;
};

struct sysman_frequency_state {
	struct sysman_header header;
	double voltage, requested, at_power_limit, efficient, actual; /* MHz; negative if unknown */
	uint32_t throttle_reasons;
};

struct sysman_memory_state {
	struct sysman_header header;
	uint32_t health;
	uint64_t free, size;
};
