| Puts each promise of the kit to the test, and writes a report for each. Built once for every hook.
	.include "hooks.inc"

	.equ	NO_SUCH_VOLUME, -35
	.equ	SIDE_STACK_SIZE, 2048
	.equ	StkLowPt, 0x110

	.bss
	.balign	2
jump_buffer: .space 12			| where to land, A6 and the stack pointer
task:	.space	14
task_runs: .space 4

	.macro	trial routine, filename
	start
	move.l	%sp,%d7
	jsr	\routine
	expect	%sp, %d7
	report	"\filename"
	.endm

	routine	main
	report	"unstarted"
	start
	jsr	CheckRegisters
	report	"registers"
	trial	CheckRecursion, "recursion"
	trial	CheckPascal, "pascal"
	trial	CheckLongJump, "longjmp"
	trial	CheckDepth, "deep"
	trial	CheckSideStack, "side-stack"
	trial	CheckInterrupts, "interrupts"
	trial	CheckRecursion, "replaced"
	trial	Leaf, "replaced"
	report	"No Such Disk:report", NO_SUCH_VOLUME
	report	"retried"
	jsr	CheckRestart
	rts
	end_routine main

| Spends 1.
	profiled Leaf
	spend	1
	end_profiled Leaf

	.macro	each_register action, seed
	.set	value, \seed
	.irp	register, %d0, %d1, %d2, %d3, %d4, %d5, %d6, %d7, %a0, %a1, %a2, %a3, %a4
	\action	#value, \register
	.set	value, value + 0x01010101
	.endr
	.endm

	routine	CheckRegisters
	each_register move.l, 0x10203040
	jsr	SwapRegisters
	each_register expect, 0x50607080
	rts
	end_routine CheckRegisters

	profiled SwapRegisters
	each_register expect, 0x10203040
	spend	2
	each_register move.l, 0x50607080
	end_profiled SwapRegisters

	profiled CheckRecursion
	pea	10
	jsr	Sum
	expect	#55, %d0
	spend	3
	end_profiled CheckRecursion

| Returns 1 + 2 + ... + n, and spends 1 at each level on the way out.
	profiled Sum
	move.l	8(%a6),%d0
	subq.l	#1,%d0
	beq.s	1f
	move.l	%d0,-(%sp)
	jsr	Sum
1:	add.l	8(%a6),%d0
	spend	1
	end_profiled Sum

| A Pascal function that subtracts its second long from its first.
	.macro	pascal_difference name, register, ticks
	profiled \name
	move.l	12(%a6),%d0
	sub.l	8(%a6),%d0
	move.l	%d0,16(%a6)
	spend	\ticks
	epilogue
	move.l	(%sp)+,\register
	addq.l	#8,%sp
	jmp	(\register)
	rts
	end_routine \name
	.endm

	pascal_difference ThroughA0, %a0, 4
	pascal_difference ThroughA1, %a1, 3

	.macro	call_pascal name
	move.l	%sp,%d6
	subq.l	#4,%sp
	pea	50
	pea	8
	jsr	\name
	move.l	(%sp)+,%d0
	expect	#42, %d0
	expect	%sp, %d6
	.endm

	profiled CheckPascal
	call_pascal ThroughA0
	spend	1
	call_pascal ThroughA1
	spend	1
	end_profiled CheckPascal

| Calls Throw, which comes back by a longjmp from two routines down.
	.macro	catch
	lea	.Llanding\@(%pc),%a0
	movem.l	%a0/%a6/%sp,jump_buffer
	pea	0
	jsr	Throw
	illegal
.Llanding\@:
	.endm

	profiled Throw
	jsr	LongJump
	illegal
	end_profiled Throw

	profiled LongJump
	movem.l	jump_buffer,%a0/%a6/%sp
	jmp	(%a0)
	end_profiled LongJump

| The first that the kit hears after the longjmp is this routine's return.
	profiled CatchAndReturn
	catch
	end_profiled CatchAndReturn

| The arguments land where Throw's return address was, so that the Pascal return passes it.
	profiled CatchAndCallPascal
	catch
	call_pascal ThroughA0
	end_profiled CatchAndCallPascal

	profiled CheckLongJump
	jsr	CatchAndReturn
	spend	2
	jsr	CatchAndCallPascal
	spend	3
	moveq	#9,%d5			| abandoned frames must not pile up
1:	catch
	dbra	%d5,1b
	jsr	Leaf
	spend	1
	end_profiled CheckLongJump

| With this routine, 301 calls of Descend and one of Leaf, the stack is 303 deep.
	profiled CheckDepth
	move.l	#300,%d0
	jsr	Descend
	expect	#300, %d0
	spend	20
	end_profiled CheckDepth

| Counts D0 down to 0 on the way in, and up again on the way out.
	profiled Descend
	subq.l	#1,%d0
	bpl.s	1f
	jsr	Leaf
	bra.s	2f
1:	jsr	Descend
2:	addq.l	#1,%d0
	end_profiled Descend

| A coroutine on a stack in the heap is suspended while the main stack makes a call.
	profiled CheckSideStack
	clr.l	StkLowPt		| or a real Mac takes this for a stack overflow
	move.l	#SIDE_STACK_SIZE,%d0
	_NewPtr
	lea	SIDE_STACK_SIZE(%a0),%a3
	exg	%a3,%sp
	jsr	Coroutine
	exg	%a3,%sp
	end_profiled CheckSideStack

	profiled Coroutine
	spend	2
	exg	%a3,%sp
	jsr	Leaf
	exg	%a3,%sp
	end_profiled Coroutine

| A profiled VBL task interrupts a stream of calls at all points, the trampolines among them.
	profiled CheckInterrupts
	lea	task,%a0
	move.w	#1,4(%a0)
	move.l	#Task,6(%a0)
	move.w	#1,10(%a0)
	_VInstall
1:	jsr	Brief
	cmp.l	#300,task_runs
	blo.s	1b
	lea	task,%a0
	_VRemove
	end_profiled CheckInterrupts

	profiled Brief
	end_profiled Brief

	profiled Task
	move.w	#1,task+10
	addq.l	#1,task_runs
	end_profiled Task

| This comes last, so that it is also what the emulator reports.
	profiled CheckRestart
	start
	jsr	Leaf
	jsr	Restart
	spend	2
	report	"restart"
	spend	5
	end_profiled CheckRestart

	profiled Restart
	jsr	CheckRecursion
	start
	spend	3
	end_profiled Restart
