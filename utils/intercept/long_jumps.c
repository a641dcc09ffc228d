/* Hooks the longjmp family, to learn which frames a jump removes. */
#include <setjmp.h>

#include "utils/base/objects.h"
#include "utils/intercept/leaving.h"

typedef void jump_function(struct __jmp_buf_tag *target, int value);

enum { LONGJMP, PLAIN_LONGJMP, SIGLONGJMP, CHECKED_LONGJMP, JUMPS };

static const char *const names[JUMPS] = { "longjmp", "_longjmp", "siglongjmp", "__longjmp_chk" };
static void *real_jumps[JUMPS];

/* Beforehand, since a signal handler must not call the dynamic linker. */
__attribute__((constructor)) static UNSANITIZED void find_real_jumps(void)
{
	for (unsigned i = 0; i < JUMPS; i++)
		next_definition_once(&real_jumps[i], names[i]);
}

/* The C library scrambles it with a secret of the process. */
static UNSANITIZED uintptr_t stack_pointer_in(const struct __jmp_buf_tag *target)
{
#if defined(__x86_64__)
	uintptr_t stored = (uintptr_t)target->__jmpbuf[6];
	uintptr_t secret;

	__asm__("mov %%fs:0x30, %0" : "=r"(secret));
	return (stored >> 17 | stored << 47) ^ secret;
#else
	/* The secret is only xored in here, so a buffer of our own gives it away. */
	jmp_buf own;
	uintptr_t here;

	(void)_setjmp(own);
	__asm__("mov %0, sp" : "=r"(here));
	return target->__jmpbuf[13] ^ own->__jmpbuf[13] ^ here;
#endif
}

static UNSANITIZED void jump(unsigned which, struct __jmp_buf_tag *target, int value)
{
	jump_function *real =
		(jump_function *)next_definition_once(&real_jumps[which], names[which]);

	leaving_jumps_to(stack_pointer_in(target));
	real(target, value);
}

/* By their symbols, since a fortified build's headers would rename them. */
#define HOOK(which, symbol)                                                    \
	EXPORTED jump_function hook_##which __asm__(symbol);                   \
	UNSANITIZED void hook_##which(struct __jmp_buf_tag *target, int value) \
	{                                                                      \
		jump(which, target, value);                                    \
	}

HOOK(LONGJMP, "longjmp")
HOOK(PLAIN_LONGJMP, "_longjmp")
HOOK(SIGLONGJMP, "siglongjmp")
HOOK(CHECKED_LONGJMP, "__longjmp_chk")
