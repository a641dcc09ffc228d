/* --call-stacks: the stack of each submission, transfer and wait, and the time that goes to it. */
#pragma once

#include <stdbool.h>

#include "utils/base/compiler.h"
#include "utils/format/counters.h"

/* A stack's record. All zeros is none. */
struct stack_reference {
	uint32_t offset;
	uint32_t generation; /* of the counter file, which a fork replaces */
};

/* That of the call whose hooks are running, for the commands that they submit. */
extern HIDDEN THREAD_LOCAL uint32_t stack_of_ended_call;

/* Before a backend's first call, without the tracer's lock. */
void stacks_start(void);

/* The record of the calling thread's stack, or 0. Must not have the tracer's lock. */
uint32_t stack_here(void);
/* These two keep errno. `row` may be NULL. */
struct stack_reference stack_take(void);
void stack_count_call(struct stack_reference stack, const struct counter_row *row, uint64_t ticks);
/* `time` is in the row's unit. Needs the tracer's lock. */
void stack_count(uint32_t stack, const struct counter_row *row, uint64_t time);

void stacks_note_unloading(void);
