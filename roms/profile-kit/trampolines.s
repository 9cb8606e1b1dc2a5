| All that C cannot say: the trampolines, which hold the lock and keep the registers that stack.c
| may change, and the traps.

	.equ	LOCK, 20		| offset in the control block

	.macro	begin label
	.globl	\label
	.type	\label, @function
\label:
	.endm

| Returns, and gives the routine its MacsBug name.
	.macro	finish label
	rts
	.byte	0x80 + 2f - 1f
1:	.ascii	"\label"
2:	.balign	2, 0
	.short	0
	.size	\label, . - \label
	.endm

| Calls handler(what the routine pushed for its hook, where the routine's return address is).
	.macro	entry label, handler
	begin	\label
	addq.w	#1,vblp_block+LOCK
	movem.l	%d0-%d1/%a0-%a1,-(%sp)
	pea	4(%a6)
	pea	20(%sp)
	jsr	\handler
	addq.l	#8,%sp
	movem.l	(%sp)+,%d0-%d1/%a0-%a1
	subq.w	#1,vblp_block+LOCK
	finish	\label
	.endm

	.macro	trap_glue label, word
	begin	\label
	move.l	4(%sp),%a0
	move.l	%d2,-(%sp)		| a trap may change D2, and a C routine may not
	.short	\word
	move.l	(%sp)+,%d2
	ext.l	%d0
	finish	\label
	.endm

	.text
	.balign	2
	.globl	_profile_, _mcount, mcount, __cyg_profile_func_enter, __cyg_profile_func_exit

_profile_:
	entry	vblp_enter_think, vblp_push_think
_mcount:
mcount:
	entry	vblp_enter_mcount, vblp_push_mcount
__cyg_profile_func_enter:
	entry	vblp_enter_instrumented, vblp_push_instrumented

| vblp_exit does the work here too: unlike this hook, it can tell which frame is leaving.
__cyg_profile_func_exit:
	begin	vblp_exit_instrumented
	finish	vblp_exit_instrumented

| A profiled routine returns here.
	begin	vblp_exit
	addq.w	#1,vblp_block+LOCK
	subq.l	#4,%sp			| room for the real return address
	movem.l	%d0-%d1/%a0-%a1,-(%sp)
	pea	16(%sp)
	jsr	vblp_pop
	addq.l	#4,%sp
	movem.l	(%sp)+,%d0-%d1/%a0-%a1
	subq.w	#1,vblp_block+LOCK
	finish	vblp_exit

	begin	vblp_status_register
	moveq	#0,%d0
	move.w	%sr,%d0
	finish	vblp_status_register

	trap_glue vblp_Open, 0xA000
	trap_glue vblp_Close, 0xA001
	trap_glue vblp_Write, 0xA003
	trap_glue vblp_Create, 0xA008
	trap_glue vblp_GetFileInfo, 0xA00C
	trap_glue vblp_SetFileInfo, 0xA00D
	trap_glue vblp_SetEOF, 0xA012
	trap_glue vblp_FlushVol, 0xA013
	trap_glue vblp_VInstall, 0xA033
	trap_glue vblp_VRemove, 0xA034
