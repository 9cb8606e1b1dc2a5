/* All that C cannot say: the trampolines, which hold the lock and keep the registers, and the VBL
   task's way to its globals. */
#include "kit.h"

/* These routines must start with their own first instruction, and not with LINK. THINK C names only
   a routine that has a frame, so the two that vblprof must know spell out their MacsBug names. */
#pragma options(!force_frame, !macsbug_names)

void _profile_(void);

/* A profiled routine calls this after its LINK, with its name on the stack. */
void _profile_(void)
{
    asm {
        addq.w  #1,vblp_block.lock
        movem.l d0-d1/a0-a1,-(sp)
        pea     4(a6)               /* where the routine's return address is */
        pea     20(sp)              /* what it pushed for this hook */
        jsr     vblp_push_think
        addq.l  #8,sp
        movem.l (sp)+,d0-d1/a0-a1
        subq.w  #1,vblp_block.lock
        rts
        dc.b    0x90,'v','b','l','p','_','e','n','t','e','r','_','t','h','i','n','k',0
        dc.w    0
    }
}

/* A profiled routine returns here. */
void vblp_exit(void)
{
    asm {
        addq.w  #1,vblp_block.lock
        subq.l  #4,sp               /* room for the real return address */
        movem.l d0-d1/a0-a1,-(sp)
        pea     16(sp)
        jsr     vblp_pop
        addq.l  #4,sp
        movem.l (sp)+,d0-d1/a0-a1
        subq.w  #1,vblp_block.lock
        rts
        dc.b    0x89,'v','b','l','p','_','e','x','i','t'
        dc.w    0
    }
}

/* A task in an application's own memory runs only while that application is the current one. */
void vblp_task(void)
{
    asm {
        move.l  a5,-(sp)
        movea.l 0x904,a5            /* CurrentA5 */
        jsr     vblp_sample
        movea.l (sp)+,a5
        rts
    }
}
