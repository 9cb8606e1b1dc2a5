//! The calls for caches and 32-bit addresses, on a machine that has neither.

use crate::prelude::*;

traps! {
    0xA05D SwapMMUMode() -> D0<u8> => |_| ADDRESSES_OF_24_BITS;
    0xA0BD FlushCodeCache() => |_| ();
    0xA198/0 SwapInstructionCache() -> OsStatus<A0<u32>> => |_| WAS_OFF;
    0xA198/1 FlushInstructionCache() -> OsStatus => |_| ();
    0xA198/2 SwapDataCache() -> OsStatus<A0<u32>> => |_| WAS_OFF;
    0xA198/3 FlushDataCache() -> OsStatus => |_| ();
    0xA198/9 FlushCodeCacheRange() -> OsStatus => |_| ();
}

const ADDRESSES_OF_24_BITS: u8 = 0;
const WAS_OFF: u32 = 0;
