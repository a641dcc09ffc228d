#include "utils/stacks/unwinder.h"

#define UNW_LOCAL_ONLY
#include <libunwind.h>

static bool (*copy)(void *to, const void *from, size_t size);

/* libunwind's own tests an address by writing it to a pipe,
 * whose descriptors the program may have reused. */
static int access_memory(UNUSED unw_addr_space_t space, unw_word_t address, unw_word_t *value,
			 int writes, UNUSED void *unused)
{
	if (!writes)
		return copy(value, (const void *)address, sizeof(*value)) ? 0 : -UNW_EINVAL;
	*(unw_word_t *)address = *value;
	return 0;
}

static void start(bool (*checked_copy)(void *to, const void *from, size_t size))
{
	copy = checked_copy;
	unw_get_accessors(unw_local_addr_space)->access_mem = access_memory;
}

/* `stack_pointers` may be NULL. */
static int unwind_with_pointers(void **addresses, uintptr_t *stack_pointers, int most)
{
	unw_context_t context;
	unw_cursor_t cursor;
	unw_word_t address;
	int count = 0;

	if (unw_getcontext(&context) || unw_init_local(&cursor, &context))
		return 0;
	while (count < most && unw_step(&cursor) > 0 &&
	       !unw_get_reg(&cursor, UNW_REG_IP, &address)) {
		if (stack_pointers && unw_get_reg(&cursor, UNW_REG_SP, &stack_pointers[count]))
			break;
		addresses[count++] = (void *)address;
	}
	return count;
}

static int unwind_uncached(void **addresses, int most)
{
	return unwind_with_pointers(addresses, NULL, most);
}

static void forget(void)
{
	unw_flush_cache(unw_local_addr_space, 0, 0);
}

EXPORTED const struct unwinder thapi_unwinder = { start, unw_backtrace, unwind_uncached,
						  unwind_with_pointers, forget };
