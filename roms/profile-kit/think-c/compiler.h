/* What the kit needs from THINK C. */
#ifndef VBLP_COMPILER_H
#define VBLP_COMPILER_H

/* The kit is compiled with the project's options, and must not call its own hook. */
#pragma options(!profile)
#define UNPROFILED
#define INLINE static

/* A function cannot have two names here. */
#define vblp_start start_profile
#define vblp_end end_profile

/* MacHeaders has a Byte too, and may or may not be in the project's prefix. */
#define Byte vblp_Byte

#ifndef PROFILE_NEWLINE
#define PROFILE_NEWLINE 13
#endif

/* Globals are found from A5, which an interrupt leaves as it was. trampolines.c sets it. */
void vblp_task(void);
#define VBL_TASK vblp_task

/* MOVE SR,D0 */
#pragma parameter __D0 vblp_status_register
pascal short vblp_status_register(void) = 0x40C0;

#pragma parameter __D0 vblp_Open(__A0)
pascal short vblp_Open(void *block) = 0xA000;
#pragma parameter __D0 vblp_Close(__A0)
pascal short vblp_Close(void *block) = 0xA001;
#pragma parameter __D0 vblp_Write(__A0)
pascal short vblp_Write(void *block) = 0xA003;
#pragma parameter __D0 vblp_Create(__A0)
pascal short vblp_Create(void *block) = 0xA008;
#pragma parameter __D0 vblp_GetFileInfo(__A0)
pascal short vblp_GetFileInfo(void *block) = 0xA00C;
#pragma parameter __D0 vblp_SetFileInfo(__A0)
pascal short vblp_SetFileInfo(void *block) = 0xA00D;
#pragma parameter __D0 vblp_SetEOF(__A0)
pascal short vblp_SetEOF(void *block) = 0xA012;
#pragma parameter __D0 vblp_FlushVol(__A0)
pascal short vblp_FlushVol(void *block) = 0xA013;
#pragma parameter __D0 vblp_VInstall(__A0)
pascal short vblp_VInstall(void *block) = 0xA033;
#pragma parameter __D0 vblp_VRemove(__A0)
pascal short vblp_VRemove(void *block) = 0xA034;

#endif
