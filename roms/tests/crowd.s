| Samples 1030 routines once each, which is six more than the kit has rows for.
	.include "hooks.inc"

	.equ	ROUTINES, 1030

	.macro	each_routine action
	.altmacro
	.set	number, 0
	.rept	ROUTINES
	\action	%number
	.set	number, number + 1
	.endr
	.noaltmacro
	.endm

	.macro	call number
	bsr.w	R\number
	.endm

	.macro	define number
	.noaltmacro
R\number: prologue R\number
	bsr.w	SpendOne
	epilogue
	rts
	macsbug	R\number
	.altmacro
	.endm

	routine	main
	start
	each_routine call
	report	"report"
	rts
	end_routine main

	each_routine define

SpendOne:
	spend	1
	rts
	macsbug	SpendOne
