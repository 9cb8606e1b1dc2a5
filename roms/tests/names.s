| A routine for each format of MacsBug name. Each spends a different time, to tell them apart.
	.include "hooks.inc"

	.macro	body label, ticks
\label:	prologue \label
	spend	\ticks
	epilogue
	.endm

	routine	main
	start
	.irp	label, variable, long, fixed, flagged, method, nameless, early, twin, other_twin
	jsr	\label
	.endr
	report	"report"
	rts
	end_routine main

	body	variable, 12
	rts
	macsbug	Variable

	body	long, 11
	rts
	macsbug	ANameOfMoreThanThirtyOneCharactersInAll

	body	fixed, 10
	rts
	.ascii	"FIXED   "

	body	flagged, 9
	move.l	(%sp)+,%a0
	jmp	(%a0)
	.byte	'F' + 0x80
	.ascii	"LAGGED8"

	body	method, 8
	rts
	.byte	'D' + 0x80, 'R' + 0x80
	.ascii	"AW    TSHAPE  "

	body	nameless, 1
	rts

	body	early, 7
	rts				| an early return, with more code after it
	moveq	#0,%d0
	.short	0x4E74, 4		| RTD #4, which a 68000 cannot run
	macsbug	AfterRtd

	body	twin, 2
	rts
	macsbug	Twin

	body	other_twin, 4
	rts
	macsbug	Twin
