//! Passes that compute less.

pub mod dead;
pub mod divide;
pub mod explain;
pub mod prove;
pub mod simplify;
