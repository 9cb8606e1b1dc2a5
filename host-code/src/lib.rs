//! Compiles blocks of 32-bit operations on byte slices to the host's code, with Cranelift.
//!
//! It knows nothing of any guest. It holds all of the project's `unsafe` code, and its interface is
//! safe: whatever a [`Block`] says, its code touches only the slices that are lent to it for one call.
//!
//! A *function* is a list of blocks, and may be entered at any of them. A block either takes one of
//! its exits or *gives up*. It gives up when an access is out of bounds or a requirement fails, and
//! it then takes back its stores. One word is *carried* from block to block in a register.
//!
//! ```
//! use host_code::{Block, Cache, Memory, Width};
//!
//! // Sums the bytes from the carried index up to a zero, into the second memory.
//! let (text, total) = (Memory(0), Memory(1));
//! let (out_of_bounds, finished) = (0, 1);
//! let block = Block::new(out_of_bounds);
//! let byte = block.window(text, block.carried()).at(0, Width::Byte).load();
//! block.when(byte.equals(0.into()), || block.leave(finished, block.carried()));
//! let sum = block.window(total, 0.into()).at(0, Width::Byte);
//! sum.store(sum.load() + byte);
//! block.go_to(0, block.carried() + 1.into());
//!
//! if let Some(mut cache) = Cache::new([4, 1]) {
//!     cache.compile(vec![block]).unwrap();
//!     let mut total = [0];
//!     assert_eq!(cache.call(0, 0, [&mut [3, 4, 0, 9], &mut total]), (finished, 2));
//!     assert_eq!(cache.call(0, 3, [&mut [3, 4, 0, 9], &mut total]), (out_of_bounds, 4));
//!     assert_eq!(total, [3 + 4 + 9]);
//! }
//! ```

mod block;
mod cache;
mod graph;
mod lower;
mod simplify;
mod value;

pub use block::{Block, Memory, Place, Width, Window};
pub use cache::{Cache, Refused};
pub use value::{Flag, Word};
