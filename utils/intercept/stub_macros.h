/*
 * The assembler macros that the generated stubs are made of. A stub leaves every argument where
 * its wrapper expects it, whatever the types: it uses only registers that carry none, and copies
 * the words that may be on the stack.
 */
#include "utils/intercept/stub.h"

/* clang-format off */
#if defined(__x86_64__)
#define ARGUMENT_REGISTERS 6

	.macro	enter_with binding
	endbr64
	lea	\binding(%rip), %r11
	.endm

	/* As bytes, since an assembler that is told to align branches would make the entry longer. */
	.macro	jump_to label
	.byte	0xe9
	.long	\label - . - 4
	.endm

	.macro	put_frame_in register
	mov	%rsp, %\register
	.endm

	/* Makes a struct stub_frame, and leaves the stack aligned to 16 bytes for the call. */
	.macro	call_wrapper wrapper, stack_words, frame_place
	push	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	push	%r11
	pass_frame \frame_place, rdi, rsi, rdx, rcx, r8, r9
	.if	\frame_place >= ARGUMENT_REGISTERS
	put_frame_in r11
	.rept	1 + \stack_words % 2
	push	%r11
	.endr
	.elseif	\stack_words % 2 == 0
	push	%r11
	.endif
	.set	.Lword, \stack_words
	.rept	\stack_words
	.set	.Lword, .Lword - 1
	push	16 + 8 * .Lword(%rbp)
	.endr
	call	\wrapper
	leave
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
	ret
	.endm

#elif defined(__aarch64__)
#define ARGUMENT_REGISTERS 8

	.macro	enter_with binding
	hint	34 /* bti c */
	adrp	x9, \binding
	add	x9, x9, :lo12:\binding
	.endm

	.macro	jump_to label
	b	\label
	.endm

	.macro	put_frame_in register
	sub	\register, x29, #8
	.endm

	.macro	call_wrapper wrapper, stack_words, frame_place
	stp	x29, x30, [sp, #-16]!
	.cfi_def_cfa_offset 16
	.cfi_offset x29, -16
	.cfi_offset x30, -8
	mov	x29, sp
	.cfi_def_cfa_register x29
	sub	sp, sp, #(\stack_words + 3) / 2 * 16
	stur	x9, [x29, #-8]
	pass_frame \frame_place, x0, x1, x2, x3, x4, x5, x6, x7
	.if	\frame_place >= ARGUMENT_REGISTERS
	put_frame_in x9
	str	x9, [sp, #8 * \stack_words]
	.endif
	.set	.Lword, 0
	.rept	\stack_words
	ldr	x9, [x29, #16 + 8 * .Lword]
	str	x9, [sp, #8 * .Lword]
	.set	.Lword, .Lword + 1
	.endr
	bl	\wrapper
	mov	sp, x29
	ldp	x29, x30, [sp], #16
	.cfi_def_cfa sp, 0
	.cfi_restore x29
	.cfi_restore x30
	ret
	.endm

#else
#error "only x86-64 and aarch64 are supported"
#endif

/* If the argument in this place has a register, the frame's address goes there. */
	.macro	pass_frame place, registers:vararg
	.set	.Lplace, 0
	.irp	register, \registers
	.if	.Lplace == \place
	put_frame_in \register
	.endif
	.set	.Lplace, .Lplace + 1
	.endr
	.endm

/*
 * entry_NAME is for linked calls. iprof knows a sample's API function by the name traced_NAME.
 * `words` counts the integers and pointers, and `other_words` bounds what the rest takes.
 * `frame_place` is the number of the argument that is added for the frame, or -1 for none.
 */
	.macro	stub name, binding, wrapper, words, other_words, frame_place
	.globl	entry_\name
	.hidden	entry_\name
	.type	traced_\name, %function
	.p2align 5
	.cfi_startproc
	.cfi_personality 0x9b, .Lpersonality
entry_\name:
traced_\name:
	enter_with \binding
.Lhas_binding_\name:
	.if	\words > ARGUMENT_REGISTERS
	call_wrapper \wrapper, (\words-ARGUMENT_REGISTERS+\other_words), \frame_place
	.else
	call_wrapper \wrapper, \other_words, \frame_place
	.endif
	.cfi_endproc
	.size	traced_\name, . - traced_\name
	.endm

	.macro	export symbol, name
	.globl	\symbol
	.type	\symbol, %function
	.set	\symbol, traced_\name
	.endm

/* A second exported name, with a binding of its own. */
	.macro	alias symbol, binding, name
	.globl	\symbol, entry_\symbol
	.hidden	entry_\symbol
	.type	\symbol, %function
	.p2align 4
	.cfi_startproc
entry_\symbol:
\symbol:
	enter_with \binding
	jump_to	.Lhas_binding_\name
	.cfi_endproc
	.size	\symbol, . - \symbol
	.endm

/* The entries that look-ups hand out for one function, each with one of these bindings. */
	.macro	bound_entries name, bindings, count
	.set	.Lslot, 0
	.rept	\count
	enter_with (\bindings+.Lslot*BINDING_SIZE)
	jump_to	.Lhas_binding_\name
	.balign	BOUND_ENTRY_SIZE
	.set	.Lslot, .Lslot + 1
	.endr
	.endm

/* The unwinder calls it when it removes a stub's frame. That costs nothing until then. */
	.section .data.rel.ro, "aw"
	.balign	8
.Lpersonality:
	.quad	thapi_core_leaving_unwinds_call
	.globl	personality_of_callbacks
	.hidden	personality_of_callbacks
personality_of_callbacks:
	.quad	thapi_core_leaving_unwinds_callback

	.section .note.GNU-stack, "", %progbits
	.text
		    /* clang-format on */
