| Repeat(call, times): makes a Call, as calibrate.h defines it.
|
| The call's one instruction runs from the stack, so that the same loop surrounds a trap and the NOP
| that it is compared with.
	.include "mac.inc"

	.equ	INSTRUCTION, 0
	.equ	WORD_COUNT, 2
	.equ	WORDS, 4
	.equ	REGISTERS, 8
	.equ	JMP_A3, 0x4ED3

	routine	Repeat
	link	%a6,#0
	movem.l	%d3-%d4/%a2-%a4,-(%sp)
	move.l	8(%a6),%a4
	move.l	12(%a6),%d3
	lea	.Lcalled(%pc),%a3
	move.w	#JMP_A3,-(%sp)
	move.w	INSTRUCTION(%a4),-(%sp)
	move.l	%sp,%d4

.Lcall:	clr.l	-(%sp)			| room for any result
	move.w	WORD_COUNT(%a4),%d0
	move.l	WORDS(%a4),%a0
	bra.s	2f
1:	move.w	(%a0)+,-(%sp)
2:	dbra	%d0,1b
	movem.l	REGISTERS(%a4),%d0/%a0-%a2
	move.l	%d4,-(%sp)
	rts
.Lcalled:
	move.l	%d4,%sp
	subq.l	#1,%d3
	bne.s	.Lcall

	addq.l	#4,%sp
	movem.l	(%sp)+,%d3-%d4/%a2-%a4
	unlk	%a6
	rts
	end_routine Repeat
