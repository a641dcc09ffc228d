/* A run's call stacks, as addresses and with their names. */
#pragma once

#include <stdint.h>

#include "xprof/base/index.h"
#include "xprof/base/memory.h"

#define RUN_STACKS_FILE "stacks.jsonl"
#define RUN_SAMPLES_FILE "samples"

struct code_file {
	const char *path;
	uint64_t changed_ns; /* its time of modification when it ran; 0 if that is not known */
	const char
		*python_function; /* if it has one, the path is its source and an address a line */
};

struct raw_frame {
	const struct code_file *file; /* NULL for code in no file */
	uint64_t address;	      /* as the file's own tables have it */
};

struct raw_stack {
	uint64_t id;
	uint64_t samples; /* if there are any, its innermost address is no return address */
	size_t count;
	const struct raw_frame *frames; /* innermost first */
};

/* In place of a library, for the frame of a Python function. */
#define PYTHON_LIBRARY "(Python)"

struct frame {
	const char *function; /* "library+0x1f40" if it has no name */
	const char *library;  /* its path */
	const char *file;     /* "" if there is no line information */
	unsigned line;
	bool is_inlined;
	bool is_stripped;
	bool is_unreadable; /* its library had changed, or was gone, when it was named */
	size_t number;
};

struct stack {
	uint64_t id;
	uint64_t samples;
	bool is_cut;			    /* its outer frames are missing */
	ARRAY(const struct frame *) frames; /* outermost first */
};

/* Starts as zeros. */
struct stacks {
	ARRAY(const struct frame *) frames;
	ARRAY(const struct stack *) all;
	struct index frame_index, by_id;
	struct index sites; /* the addresses that were named so far */
};

/* The samples file has these, in time order. */
struct stored_sample {
	uint64_t ns; /* on the monotonic clock */
	uint64_t stack;
	uint32_t pid;
	uint32_t tid;
};

/* Equal frames are one. */
const struct frame *stacks_frame(struct stacks *stacks, struct frame like);
void stacks_add(struct stacks *stacks, struct stack stack);
/* To count only some of the samples. */
void stacks_forget_samples(struct stacks *stacks);
void stacks_count_sample(struct stacks *stacks, uint64_t id);
bool stacks_have(struct stacks *stacks, uint64_t id);
/* One that is not known is a cut one with no frames. */
const struct stack *stacks_find(struct stacks *stacks, uint64_t id);

bool frame_is_python(const struct frame *frame);
/* A native one, in Python's program or library. */
bool frame_is_of_interpreter(const struct frame *frame);
/* Nothing tells where a stripped function starts, so all of a library's are "libm.so (stripped)".
 */
const char *frame_function_or_library(const struct frame *frame);
/* "solve (cg.c:88)" */
const char *frame_text(const struct frame *frame);
/* All of its frames, outermost first. */
const char *stack_text(const struct stack *stack, const char *separator);

#define CUT_STACK_MARK "(cut)"
