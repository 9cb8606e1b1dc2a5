| An event loop with a window: a click draws a dot, a drag a line, and typing writes at the pen.
| Command-Q quits, and writes the clicks and keys that came to the file "Sketch Events".
	.include "traps.inc"

	.equ	WHAT, 0			| EventRecord
	.equ	CHARACTER, 5
	.equ	WHERE, 10
	.equ	MODIFIERS, 14
	.equ	EVENT_SIZE, 16

	.equ	MOUSE_DOWN, 1
	.equ	MOUSE_UP, 2
	.equ	KEY_DOWN, 3
	.equ	UPDATE, 6
	.equ	COMMAND_BIT, 0		| in the high byte of the modifiers
	.equ	IN_MENU_BAR, 1
	.equ	PORT_RECT, 16
	.equ	FILE_MENU, 128

	.equ	IO_NAME, 18		| ParamBlockRec
	.equ	IO_BUFFER, 32
	.equ	IO_COUNT, 36

	.equ	MAX_EVENTS, 1000
	.equ	LONGEST_LINE, 24

	.bss
	.balign	2
	.space	202			| QuickDraw's globals lie below thePort
thePort: .space	4
window:	.space	4
quitting: .space 2
event:	.space	EVENT_SIZE
kept:	.space	2			| bytes of history in use
history: .space	MAX_EVENTS * EVENT_SIZE
text:	.space	MAX_EVENTS * LONGEST_LINE
file:	.space	80

	.section .rodata
	.balign	2
bounds:	.short	48, 16, 326, 496
title:	pascal_string "Sketch"
hint:	pascal_string "Click, drag or type. Command-Q quits."
menu_title: pascal_string "File"
menu_items: pascal_string "Quit/Q"
file_name: pascal_string "Sketch Events"
down_label: .asciz "mouse-down"
up_label: .asciz "mouse-up"
key_label: .asciz "key"

	routine	main
	jsr	SetUp
1:	subq.l	#2,%sp
	move.w	#-1,-(%sp)
	pea	event
	_GetNextEvent
	tst.b	(%sp)+
	beq.s	1b
	jsr	HandleEvent
	tst.w	quitting
	beq.s	1b
	jsr	SaveHistory
	rts
	end_routine main

	routine	SetUp
	pea	thePort
	_InitGraf
	_InitFonts
	_InitWindows
	_InitMenus

	subq.l	#4,%sp
	move.w	#FILE_MENU,-(%sp)
	pea	menu_title
	_NewMenu
	move.l	(%sp),-(%sp)
	pea	menu_items
	_AppendMenu
	clr.w	-(%sp)
	_InsertMenu
	_DrawMenuBar

	subq.l	#4,%sp
	clr.l	-(%sp)			| storage from the heap
	pea	bounds
	pea	title
	move.w	#0x100,-(%sp)		| visible
	move.w	#4,-(%sp)		| noGrowDocProc
	pea	-1			| in front
	clr.w	-(%sp)			| no close box
	clr.l	-(%sp)
	_NewWindow
	move.l	(%sp),window
	_SetPort
	move.l	#0x00020002,-(%sp)
	_PenSize
	_InitCursor
	rts
	end_routine SetUp

	routine	HandleEvent
	lea	event,%a2
	move.w	WHAT(%a2),%d0
	cmp.w	#UPDATE,%d0
	bne.s	1f
	jmp	Redraw
1:	cmp.w	#KEY_DOWN,%d0
	bhi.s	2f
	jsr	Remember
	jsr	DrawEvent
	jsr	ChooseFromMenu
2:	rts
	end_routine HandleEvent

| Adds the event at A2 to the history, while there is room.
	routine	Remember
	move.w	kept,%d0
	cmp.w	#MAX_EVENTS * EVENT_SIZE,%d0
	beq.s	1f
	lea	history,%a1
	add.w	%d0,%a1
	move.l	%a2,%a0
	moveq	#EVENT_SIZE,%d0
	add.w	%d0,kept
	_BlockMove
1:	rts
	end_routine Remember

| Gives the Menu Manager the event at A2, if it is a command key or a press in the menu bar.
	routine	ChooseFromMenu
	clr.l	-(%sp)			| the choice
	cmp.w	#MOUSE_DOWN,WHAT(%a2)
	beq.s	1f
	cmp.w	#KEY_DOWN,WHAT(%a2)
	bne.s	2f
	btst	#COMMAND_BIT,MODIFIERS(%a2)
	beq.s	2f
	move.w	CHARACTER-1(%a2),-(%sp)
	clr.b	(%sp)
	_MenuKey
	bra.s	2f

1:	subq.l	#6,%sp			| the window found, then the part
	move.l	WHERE(%a2),-(%sp)
	pea	6(%sp)
	_FindWindow
	move.w	(%sp),%d0
	addq.l	#6,%sp
	cmp.w	#IN_MENU_BAR,%d0
	bne.s	2f
	move.l	WHERE(%a2),-(%sp)
	_MenuSelect

2:	move.w	(%sp),quitting		| the only item is Quit
	addq.l	#4,%sp
	rts
	end_routine ChooseFromMenu

| Draws the event at A2.
	routine	DrawEvent
	link	%a6,#-8			| a rectangle, whose top left is the event's point
	cmp.w	#KEY_DOWN,WHAT(%a2)
	bne.s	1f
	btst	#COMMAND_BIT,MODIFIERS(%a2)
	bne.s	3f
	moveq	#0,%d0
	move.b	CHARACTER(%a2),%d0
	move.w	%d0,-(%sp)
	_DrawChar
	bra.s	3f

1:	move.l	WHERE(%a2),-8(%a6)
	pea	-8(%a6)
	_GlobalToLocal
	subq.l	#2,%sp
	move.l	-8(%a6),-(%sp)
	move.l	window,%a0
	pea	PORT_RECT(%a0)
	_PtInRect
	tst.b	(%sp)+
	beq.s	3f
	move.l	-8(%a6),-(%sp)		| a Point is also the arguments h and v
	cmp.w	#MOUSE_DOWN,WHAT(%a2)
	beq.s	2f
	_LineTo
	bra.s	3f

2:	_MoveTo
	move.l	-8(%a6),-4(%a6)
	pea	-8(%a6)
	move.l	#0xFFFBFFFB,-(%sp)	| out by 5 each way
	_InsetRect
	pea	-8(%a6)
	_PaintOval
3:	unlk	%a6
	rts
	end_routine DrawEvent

| Calls the routine at A4 with A2 at each event in the history.
	routine	ForEachEvent
	lea	history,%a2
	move.l	%a2,%d7
	moveq	#0,%d0
	move.w	kept,%d0
	add.l	%d0,%d7
	bra.s	2f
1:	jsr	(%a4)
	lea	EVENT_SIZE(%a2),%a2
2:	cmp.l	%d7,%a2
	blo.s	1b
	rts
	end_routine ForEachEvent

	routine	Redraw
	move.l	window,-(%sp)
	_BeginUpdate
	move.l	#(20 << 16) + 12,-(%sp)
	_MoveTo
	pea	hint
	_DrawString
	move.l	#(44 << 16) + 12,-(%sp)
	_MoveTo
	lea	DrawEvent,%a4
	jsr	ForEachEvent
	move.l	window,-(%sp)
	_EndUpdate
	rts
	end_routine Redraw

| Appends the digits of the word in D0 to the text at A3.
	routine	AppendNumber
	and.l	#0xFFFF,%d0
	divu	#10,%d0
	move.l	%d0,-(%sp)
	tst.w	%d0
	beq.s	1f
	jsr	AppendNumber
1:	moveq	#'0',%d0
	add.w	(%sp),%d0
	addq.l	#4,%sp
	move.b	%d0,(%a3)+
	rts
	end_routine AppendNumber

| Appends a line for the event at A2 to the text at A3: a label, then the numbers in D3 and D4.
	routine	DescribeEvent
	move.w	WHERE+2(%a2),%d3
	move.w	WHERE(%a2),%d4
	lea	down_label,%a0
	cmp.w	#MOUSE_UP,WHAT(%a2)
	blo.s	1f
	lea	up_label,%a0
	beq.s	1f
	lea	key_label,%a0
	moveq	#0,%d3
	move.b	CHARACTER(%a2),%d3
	move.w	MODIFIERS(%a2),%d4
	clr.b	%d4			| the low byte is about the mouse button
1:	move.b	(%a0)+,(%a3)+
	bne.s	1b
	move.b	#' ',-1(%a3)
	move.w	%d3,%d0
	jsr	AppendNumber
	move.b	#' ',(%a3)+
	move.w	%d4,%d0
	jsr	AppendNumber
	move.b	#10,(%a3)+
	rts
	end_routine DescribeEvent

	routine	SaveHistory
	lea	text,%a3
	lea	DescribeEvent,%a4
	jsr	ForEachEvent
	sub.l	#text,%a3

	lea	file,%a0		| these traps keep A0
	move.l	#file_name,IO_NAME(%a0)
	_Delete
	_Create
	_Open
	bne.s	1f
	move.l	#text,IO_BUFFER(%a0)
	move.l	%a3,IO_COUNT(%a0)
	_Write
	_Close
	_FlushVol
1:	rts
	end_routine SaveHistory
