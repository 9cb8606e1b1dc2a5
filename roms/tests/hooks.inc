| What a compiler would emit for the hook that the build chose, and ways to spend known time.
| A failed check is an ILLEGAL instruction, so the backtrace says which it was.
	.include "traps.inc"

	.macro	prologue name
	link	%a6,#0
	.ifdef	HOOK_THINK
	.pushsection .rodata
.Lname\@: pascal_string "\name"
	.popsection
	pea	.Lname\@
	jsr	_profile_
	addq.l	#4,%sp
	.endif
	.ifdef	HOOK_DEBIAN
	jsr	_mcount
	.endif
	.ifdef	HOOK_RETRO68
	jsr	mcount
	.endif
	.ifdef	HOOK_INSTRUMENTED
	instrument __cyg_profile_func_enter
	.endif
	.endm

	.macro	epilogue
	.ifdef	HOOK_INSTRUMENTED
	instrument __cyg_profile_func_exit
	.endif
	unlk	%a6
	.endm

	.macro	instrument hook
	move.l	4(%a6),-(%sp)
	pea	.(%pc)
	jsr	\hook
	addq.l	#8,%sp
	.endm

	.macro	profiled name
	routine	\name
	prologue \name
	.endm

	.macro	end_profiled name
	epilogue
	rts
	end_routine \name
	.endm

| Stays here for exactly this many vertical blanks. Changes D1.
	.macro	spend ticks
	moveq	#\ticks,%d1
	add.l	Ticks,%d1
.Lspin\@: cmp.l	Ticks,%d1
	bhi.s	.Lspin\@
	.endm

	.macro	expect value, operand
	cmp.l	\value,\operand
	beq.s	.Lmet\@
	illegal
.Lmet\@:
	.endm

| Starting just after a vertical blank leaves a whole frame for the work between two `spend`s.
	.macro	start
	spend	1
	jsr	start_profile
	.endm

	.macro	report filename, result=0
	.pushsection .rodata
.Lfile\@: .asciz "\filename"
	.balign	2
	.popsection
	pea	.Lfile\@
	jsr	end_profile
	addq.l	#4,%sp
	ext.l	%d0
	expect	#\result, %d0
	.endm
