//! Into and out of static single-assignment form (chapter 19).

mod construct;
mod destruct;
mod sweep;

pub use construct::construct;
pub use destruct::destruct;
pub use sweep::sweep;
