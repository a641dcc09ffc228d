#include "utils/subscribe/correlation.h"

THREAD_LOCAL struct correlation correlation;

void correlation_take_block(void)
{
	static uint64_t blocks;

	correlation.next = __atomic_fetch_add(&blocks, 1, __ATOMIC_RELAXED) * CORRELATION_BLOCK + 1;
}
