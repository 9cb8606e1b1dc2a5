/* What the kit needs from GCC. */
#ifndef VBLP_COMPILER_H
#define VBLP_COMPILER_H

/* The kit may be compiled with the program's flags, and must not call its own hooks. */
#define UNPROFILED __attribute__((no_instrument_function))
#define INLINE static __inline__ __attribute__((always_inline, no_instrument_function))

#define HAS_ALIASES

/* Globals have absolute addresses, so the task needs no A5. */
#define VBL_TASK vblp_sample

/* trampolines.s */
short vblp_status_register(void);
short vblp_VInstall(void *), vblp_VRemove(void *);
short vblp_Create(void *), vblp_Open(void *), vblp_Write(void *), vblp_Close(void *);
short vblp_SetEOF(void *), vblp_GetFileInfo(void *), vblp_SetFileInfo(void *);
short vblp_FlushVol(void *);

#endif
