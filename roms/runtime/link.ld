/* Retro68's convention for one segment: .text is CODE 1, less its 4-byte header. */
ENTRY(Start)

SECTIONS
{
    .text 0 : {
        *(.text.Start)
        *(.text .text.*)
        *(.rodata .rodata.*)
        . = ALIGN(2);
    } =0

    /* Far from the code, so that start.s can tell which of the two an address means. */
    .data 0x800000 : {
        *(.data .data.*)
        . = ALIGN(4);
    }
    /* The linker drops an empty .data, and its address with it. */
    .bss 0x800000 + SIZEOF(.data) : {
        *(.bss .bss.* COMMON)
        . = ALIGN(4) + 4;
        globals_size = ABSOLUTE(. - 0x800000);
    }

    /DISCARD/ : { *(.comment .note.* .eh_frame) }
}
