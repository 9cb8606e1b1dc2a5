//! Executable memory, and calls into it.

#![allow(unsafe_code, reason = "nothing else can run code that was made at run time")]

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable, Flags};
use memmap2::{Mmap, MmapMut};

use crate::Block;
use crate::lower::lower;

/// Takes the start of each memory, the number of a block and the carried word. Gives the exit in its
/// high half, and the carried word in its low.
pub(crate) type Code = unsafe extern "C" fn(*const *mut u8, u32, u32) -> u64;

/// The smallest page of any host.
const PAGE_BYTES: usize = 4096;
const CACHE_LINE_BYTES: usize = 64;

/// The host does not give executable memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refused;

/// Functions that work on `N` memories. A page is writable while its code is stored and executable
/// from then on, and never both. All are freed together.
pub struct Cache<const N: usize> {
    host: OwnedTargetIsa,
    context: Context,
    lengths: [usize; N],
    /// For each block, its function and its number there.
    blocks: Vec<(Code, u32)>,
    pages: Vec<Mmap>,
    code_bytes: usize,
}

impl<const N: usize> Cache<N> {
    /// For memories of these `lengths`. None unless the host is an x86-64 or a little-endian AArch64.
    pub fn new(lengths: [usize; N]) -> Option<Self> {
        let is_supported = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"))
            && cfg!(all(target_pointer_width = "64", target_endian = "little"));
        if !is_supported {
            return None;
        }
        let mut flags = settings::builder();
        flags.set("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }).ok()?;
        // A frame that is larger than a page must not step over the stack's guard.
        flags.enable("enable_probestack").ok()?;
        flags.set("probestack_strategy", "inline").ok()?;
        let host = cranelift_native::builder().ok()?.finish(Flags::new(flags)).ok()?;
        let (blocks, pages) = Default::default();
        Some(Self { host, context: Context::new(), lengths, blocks, pages, code_bytes: 0 })
    }

    /// About how much memory the functions take up.
    pub fn bytes(&self) -> usize {
        self.code_bytes + self.pages.len() * PAGE_BYTES
    }

    /// Makes a function. In the cache, its blocks get the numbers that follow those of earlier ones.
    ///
    /// # Panics
    ///
    /// If a block breaks one of [its rules](Block), or names a block or a memory that does not exist.
    pub fn compile(&mut self, blocks: Vec<Block>) -> Result<(), Refused> {
        let count = blocks.len() as u32;
        self.context.clear();
        self.context.func.signature.call_conv = self.host.default_call_conv();
        lower(&mut self.context.func, blocks, &self.lengths);
        let compiled = self.context.compile(&*self.host, &mut ControlPlane::default());
        let compiled = compiled.expect("Cranelift takes every function that is lowered");
        assert!(compiled.buffer.relocs().is_empty(), "the code calls nothing");
        let code = compiled.code_buffer();

        // At the starts of their pages, all functions would compete for the same lines of the cache.
        let offset = self.code_bytes.next_multiple_of(CACHE_LINE_BYTES) % PAGE_BYTES;
        let pages = executable(code, offset).ok_or(Refused)?;
        // SAFETY: `lower` gives the function this signature, in the host's calling convention.
        let function = unsafe { std::mem::transmute::<*const u8, Code>(pages[offset..].as_ptr()) };
        self.code_bytes += code.len();
        self.pages.push(pages);
        self.blocks.extend((0..count).map(|number| (function, number)));
        Ok(())
    }

    /// Runs a function from the `block` with this number in the cache. Gives the exit that it takes, and
    /// the word that it carries out.
    ///
    /// # Panics
    ///
    /// If there is no such block, or a memory is shorter than the cache was told.
    #[inline(always)]
    pub fn call(&self, block: usize, carried: u32, memories: [&mut [u8]; N]) -> (u32, u32) {
        let (function, block) = self.blocks[block];
        let starts: [*mut u8; N] =
            std::array::from_fn(|number| memories[number][..self.lengths[number]].as_mut_ptr());
        // SAFETY: The code lives as long as the cache, and calls nothing. It reads `starts`, and
        // otherwise touches only its stack frame and the first `lengths` bytes of the memories, which
        // are borrowed until it returns. Any block number leads to a block.
        let both = unsafe { function(starts.as_ptr(), block, carried) };
        ((both >> 32) as u32, both as u32)
    }
}

/// New pages that hold `code` from `offset` on, ready to run.
fn executable(code: &[u8], offset: usize) -> Option<Mmap> {
    let mut pages = MmapMut::map_anon(offset + code.len()).ok()?;
    pages[offset..].copy_from_slice(code);
    // SAFETY: The range is that of the mapping, and nothing runs in it yet.
    unsafe { icache_coherence::clear_cache(pages.as_ptr().cast(), pages.len()) }.ok()?;
    let pages = pages.make_exec().ok()?;
    icache_coherence::pipeline_flush_mt().ok()?;
    Some(pages)
}
