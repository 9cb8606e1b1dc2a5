| The traps and low-memory globals that the assembly sources use.
	.include "mac.inc"

	.equ	Ticks, 0x16A

	define_trap _Open, 0xA000
	define_trap _Close, 0xA001
	define_trap _Write, 0xA003
	define_trap _Create, 0xA008
	define_trap _Delete, 0xA009
	define_trap _FlushVol, 0xA013
	define_trap _BlockMove, 0xA02E
	define_trap _FlushEvents, 0xA032
	define_trap _VInstall, 0xA033
	define_trap _VRemove, 0xA034
	define_trap _NewPtr, 0xA11E
	define_trap _InitCursor, 0xA850
	define_trap _InitGraf, 0xA86E
	define_trap _GlobalToLocal, 0xA871
	define_trap _SetPort, 0xA873
	define_trap _DrawChar, 0xA883
	define_trap _DrawString, 0xA884
	define_trap _TextFont, 0xA887
	define_trap _LineTo, 0xA891
	define_trap _MoveTo, 0xA893
	define_trap _PenSize, 0xA89B
	define_trap _EraseRect, 0xA8A3
	define_trap _InsetRect, 0xA8A9
	define_trap _PtInRect, 0xA8AD
	define_trap _PaintOval, 0xA8B8
	define_trap _InitFonts, 0xA8FE
	define_trap _InitWindows, 0xA912
	define_trap _NewWindow, 0xA913
	define_trap _BeginUpdate, 0xA922
	define_trap _EndUpdate, 0xA923
	define_trap _FindWindow, 0xA92C
	define_trap _InitMenus, 0xA930
	define_trap _NewMenu, 0xA931
	define_trap _AppendMenu, 0xA933
	define_trap _InsertMenu, 0xA935
	define_trap _DrawMenuBar, 0xA937
	define_trap _HiliteMenu, 0xA938
	define_trap _MenuSelect, 0xA93D
	define_trap _MenuKey, 0xA93E
	define_trap _GetNextEvent, 0xA970
	define_trap _GetResource, 0xA9A0
	define_trap _ReleaseResource, 0xA9A3
	define_trap _ExitToShell, 0xA9F4
