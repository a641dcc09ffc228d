/* What the application and iprof's sampler agree on about call stacks. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define STACK_MAX_DEPTH 256
/* It stands for every stack past a limit. */
#define OTHER_STACKS_ID 1

/* A stack's id comes from its files' paths and its addresses in them,
 * so it is the same in every process. */
static inline uint64_t stack_id_add(uint64_t id, uint64_t word)
{
	id = (id ^ word) * 0x9e3779b97f4a7c15;
	return id ^ id >> 29;
}

static inline uint64_t stack_id_of_path(const char *path)
{
	uint64_t id = 0;

	while (*path)
		id = stack_id_add(id, (unsigned char)*path++);
	return id;
}
