/* The part of OpenMP 5.1's tool interface that is used here. The standard fixes these numbers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum ompt_callback {
	OMPT_PARALLEL_BEGIN = 3,
	OMPT_PARALLEL_END = 4,
	/* OpenMP 5.0's forms of the three that end in _EMI. The last two come once, with no end. */
	OMPT_TARGET = 8,
	OMPT_DATA_OP = 9,
	OMPT_SUBMIT = 10,
	OMPT_CONTROL_TOOL = 11,
	OMPT_DEVICE_INITIALIZE = 12,
	OMPT_TARGET_EMI = 33,
	OMPT_DATA_OP_EMI = 34,
	OMPT_SUBMIT_EMI = 35,
	OMPT_CALLBACK_LIMIT = 64, /* with room for later versions */
};

/* An endpoint that is both has both bits. */
enum { OMPT_BEGIN = 1, OMPT_END = 2 };

enum { OMPT_REGION_TARGET = 1, OMPT_REGION_UPDATE = 4, OMPT_REGION_NOWAIT = 8 /* is added */ };

enum {
	OMPT_ALLOC = 1,
	OMPT_TO_DEVICE,
	OMPT_FROM_DEVICE,
	OMPT_DELETE,
	OMPT_ASSOCIATE,
	OMPT_DISASSOCIATE,
	OMPT_ASYNC = 16, /* is added to the first four */
};

/* Of omp_control_tool(): two commands, and two results. */
enum { OMPT_START = 1, OMPT_PAUSE = 2, OMPT_NO_TOOL = -2, OMPT_NO_CALLBACK = -1 };

typedef void *ompt_lookup(const char *name);
typedef int ompt_set_callback(int which, void *callback);
typedef int ompt_get_callback(int which, void **callback);

struct ompt_tool {
	int (*initialize)(ompt_lookup *lookup, int initial_device, uint64_t *data);
	void (*finalize)(uint64_t *data);
	uint64_t data;
};

typedef struct ompt_tool *ompt_starter(unsigned version, const char *runtime);
