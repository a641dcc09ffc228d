/* See unknown.c. Only registers that carry no argument are used, and the stack is left alone. */
#include "utils/intercept/unknown.h"

	.text
	.globl	unknown_entries
	.hidden	unknown_entries
	.type	unknown_entries, %function
	.balign	UNKNOWN_ENTRY_SIZE
unknown_entries:
	.cfi_startproc
	.set	slot, 0
	.rept	UNKNOWN_ENTRIES
#if defined(__x86_64__)
	endbr64
	mov	unknown_slots + slot(%rip), %r11
	lock incq (%r11)
	jmp	*unknown_slots + slot + 8(%rip)
#else
	hint	34 /* bti c */
	adrp	x16, unknown_slots + slot
	add	x16, x16, :lo12:unknown_slots + slot
	b	count_and_jump
#endif
	.balign	UNKNOWN_ENTRY_SIZE
	.set	slot, slot + UNKNOWN_SLOT_SIZE
	.endr
#if defined(__aarch64__)
count_and_jump:
	ldp	x9, x16, [x16]
1:	ldxr	x10, [x9]
	add	x10, x10, 1
	stxr	w11, x10, [x9]
	cbnz	w11, 1b
	br	x16
#endif
	.cfi_endproc
	.size	unknown_entries, . - unknown_entries

	.section .note.GNU-stack, "", %progbits
