//! Passes that move values out of memory, or shrink it.

pub mod arrays;
pub mod bytes;
pub mod records;
pub mod statics;
pub mod variables;
