/* The styles and scripts of the flame graph and of the page, as C strings. */
	.macro text name, folder, files:vararg
	.globl \name
\name:
	.irp file, \files
	.incbin "xprof/\folder/\file"
	.endr
	.byte 0
	.endm

	.section .rodata
	text markup_script, render, markup.js
	text flame_style, reports/flame, flame.css
	text flame_script, reports/flame, flame.js
	text flame_window_script, reports/flame, window.js
	text page_style, reports/html, page.css
	text page_script, reports/html, parts.js, tables.js, overview.js, ranks.js, page.js

	.section .note.GNU-stack, "", %progbits
