//! Routine stacks, counters, symbols and reports for emu-core.
