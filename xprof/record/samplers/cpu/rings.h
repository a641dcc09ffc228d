/* The kernel's side of sampling: an inherited CPU-clock event, with a ring for each processor. */
#pragma once

#include <asm/perf_regs.h>
#include <linux/perf_event.h>
#include <stddef.h>
#include <stdint.h>

#define SAMPLED_STACK_BYTES (32u << 10)

#if defined(__x86_64__)
enum { SAMPLED_REGISTERS = 17, PLACE_OF_SP = PERF_REG_X86_SP, PLACE_OF_PC = PERF_REG_X86_IP };
#else
enum { SAMPLED_REGISTERS = 33, PLACE_OF_SP = PERF_REG_ARM64_SP, PLACE_OF_PC = PERF_REG_ARM64_PC };
#endif

struct sample_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t ns;
	uint64_t abi;			       /* the rest is there only if this is not 0 */
	uint64_t registers[SAMPLED_REGISTERS]; /* in the kernel's order */
	uint64_t stack_size;
	char stack[]; /* and after it, how much of that is valid */
};

/* Every other record ends with this. */
struct record_end {
	uint32_t pid, tid;
	uint64_t ns;
};

/* Returns NULL, or why the kernel refuses. */
const char *rings_open(unsigned hz);
/* How long a ring takes to fill. */
uint64_t rings_life_ns(void);
/* A record is valid only during its visit. */
void rings_drain(void (*visit)(const struct perf_event_header *record));
/* After the last drain but one. */
void rings_ask_for_losses(void);
void rings_close(void);
