/* The routine stack. The trampolines call these with the lock held. */
#include "kit.h"

#define HEAP_END (*(volatile Address *)0x114)
#define VBL_QUEUE_FLAGS (*(volatile Byte *)0x160)
#define CUR_STACK_BASE (*(volatile Address *)0x908)

enum { RUNNING_VBL_TASKS = 0x40, INTERRUPT_MASK = 0x700 };

#define EXIT ((Address)vblp_exit)

static Entry entries[PROFILE_DEPTH];

/* Where each entry's return address was on the 68000's stack. */
static Address *slots[PROFILE_DEPTH];

/* Ready from the launch, so that start_profile finds its callers on the stack. */
ControlBlock vblp_block = {
    0, 1, 0, 0, 0, 0x56424C50 /* VBLP */, 1, 0, -1, PROFILE_DEPTH, -1, entries, CODE_ADDRESS,
};

/* An interrupt can come while a routine is half way out, when its frame would look abandoned. */
INLINE int vblp_at_interrupt_time(void)
{
    return vblp_block.lock > 1 || (VBL_QUEUE_FLAGS & RUNNING_VBL_TASKS) ||
           (vblp_status_register() & INTERRUPT_MASK);
}

INLINE int vblp_can_record(const Address *slot)
{
    Address at = (Address)slot;
    if (vblp_at_interrupt_time())
        return 0;
    /* Frames are ordered by their addresses, which means nothing across two stacks. */
    if (at < HEAP_END || at >= CUR_STACK_BASE || (at & 1)) {
        vblp_counts.frameless++;
        return 0;
    }
    return 1;
}

INLINE void vblp_push(Address routine, Address *slot)
{
    short top = vblp_block.top;

    /* Drop the frames that a longjmp left: the stack has shrunk past them, or has grown again
       and overwritten them. */
    while (top >= 0 && (slots[top] < slot || *slots[top] != EXIT))
        top--;

    if (top >= 0 && slots[top] == slot) {
        /* A tail call takes over its caller's frame. */
        entries[top].routine = routine;
    } else if (top == PROFILE_DEPTH - 1) {
        vblp_counts.too_deep++;
    } else {
        top++;
        entries[top].routine = routine;
        entries[top].return_address = *slot;
        slots[top] = slot;
        *slot = EXIT;
        if (top > vblp_block.deepest)
            vblp_block.deepest = top;
    }
    vblp_block.top = top;
}

UNPROFILED void vblp_push_think(const HookCall *call, Address *slot)
{
    vblp_block.naming = PASCAL_STRING;
    if (vblp_can_record(slot))
        vblp_push(call->arguments[0], slot);
}

UNPROFILED void vblp_push_mcount(const HookCall *call, Address *slot)
{
    if (vblp_can_record(slot))
        vblp_push(call->in_routine, slot);
}

UNPROFILED void vblp_push_instrumented(const HookCall *call, Address *slot)
{
    /* An inlined function calls the hook too, from a frame that is already recorded. */
    if (!vblp_can_record(slot) || *slot == EXIT)
        return;
    /* This hook is told the return address, which shows whether A6 is the routine's own. */
    if (*slot == call->arguments[1])
        vblp_push(call->in_routine, slot);
    else
        vblp_counts.frameless++;
}

/* Stores the real return address at `resume`, which is just below the caller's stack. */
UNPROFILED void vblp_pop(Address *resume)
{
    short top = vblp_block.top;

    /* A Pascal routine has popped its arguments, and a longjmp may have left frames above it, so
       the routine that returns is the outermost one that the stack pointer has passed. */
    while (top > 0 && slots[top - 1] < resume + 1)
        top--;
    *resume = entries[top].return_address;
    vblp_block.top = top - 1;
}
