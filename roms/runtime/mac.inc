| Macros for the samples' and tests' assembly, and for the compiler's output.

| A MacsBug name in the variable-length format. It must follow RTS or JMP (A0).
	.macro	macsbug name
	.set	.Lname_length, 0
	.irpc	character, \name
	.set	.Lname_length, .Lname_length + 1
	.endr
	.if	.Lname_length < 32
	.byte	0x80 + .Lname_length
	.else
	.byte	0x80, .Lname_length
	.endif
	.ascii	"\name"
	.balign	2, 0
	.short	0			| no constants follow
	.endm

| Each routine has a section of its own, so that the linker drops those that nothing calls.
	.macro	routine name
	.section .text.\name, "ax"
	.balign	2
	.globl	\name
	.type	\name, @function
\name:
	.endm

	.macro	end_routine name
	macsbug	\name
	.size	\name, . - \name
	.endm

	.macro	pascal_string text
	.byte	.Lstring_end\@ - . - 1
	.ascii	"\text"
.Lstring_end\@:
	.balign	2, 0
	.endm

| Makes a trap's name an instruction.
	.macro	define_trap name, word
	.macro	\name
	.short	\word
	.endm
	.endm
