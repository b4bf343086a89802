//! From trees to basic blocks of three-address code (chapter 8).

mod blocks;
mod linearise;

pub use blocks::basic_blocks;
pub use linearise::linearise;
