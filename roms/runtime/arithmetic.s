| The 32-bit arithmetic that GCC calls for. Debian's libgcc has it only in 68020 instructions.
| Each takes two longs on the stack, returns in D0, and changes only D0, D1, A0 and A1.
	.include "mac.inc"

	routine	__mulsi3
	move.w	4(%sp),%d0
	mulu	10(%sp),%d0
	move.w	6(%sp),%d1
	mulu	8(%sp),%d1
	add.w	%d0,%d1
	swap	%d1
	clr.w	%d1
	move.w	6(%sp),%d0
	mulu	10(%sp),%d0
	add.l	%d1,%d0
	rts
	end_routine __mulsi3

| Unsigned D0 by D1: the quotient in D0 and the remainder in D1.
	routine	Divide
	movem.l	%d2-%d3,-(%sp)
	move.l	%d1,%d2
	moveq	#0,%d1
	cmp.l	#0xFFFF,%d2
	bhi.s	1f

	swap	%d0			| a short divisor takes two DIVUs, high word first
	move.w	%d0,%d1
	divu	%d2,%d1
	move.w	%d1,%d0
	swap	%d0
	move.w	%d0,%d1
	divu	%d2,%d1
	move.w	%d1,%d0
	clr.w	%d1
	swap	%d1
	bra.s	4f

1:	moveq	#31,%d3			| a long one, a bit at a time
2:	add.l	%d0,%d0
	addx.l	%d1,%d1
	cmp.l	%d2,%d1
	blo.s	3f
	sub.l	%d2,%d1
	addq.w	#1,%d0
3:	dbra	%d3,2b
4:	movem.l	(%sp)+,%d2-%d3
	rts
	end_routine Divide

	.macro	negate_if_negative test, register
	tst.l	\test
	bpl.s	.Lpositive\@
	neg.l	\register
.Lpositive\@:
	.endm

	.macro	divide_magnitudes
	movem.l	4(%sp),%d0-%d1
	negate_if_negative %d0, %d0
	negate_if_negative %d1, %d1
	jsr	Divide
	.endm

	routine	__udivsi3
	movem.l	4(%sp),%d0-%d1
	jsr	Divide
	rts
	end_routine __udivsi3

	routine	__umodsi3
	movem.l	4(%sp),%d0-%d1
	jsr	Divide
	move.l	%d1,%d0
	rts
	end_routine __umodsi3

	routine	__divsi3
	divide_magnitudes
	negate_if_negative 4(%sp), %d0
	negate_if_negative 8(%sp), %d0
	rts
	end_routine __divsi3

	routine	__modsi3
	divide_magnitudes
	move.l	%d1,%d0
	negate_if_negative 4(%sp), %d0
	rts
	end_routine __modsi3
