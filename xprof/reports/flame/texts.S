/* The style and the script of the SVG, as C strings. */
	.macro text name, file
	.globl \name
\name:	.incbin "\file"
	.byte 0
	.endm

	.section .rodata
	text flame_style, xprof/reports/flame/flame.css
	text flame_script, xprof/reports/flame/flame.js

	.section .note.GNU-stack, "", %progbits
