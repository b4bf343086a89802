//! Loop optimisations (chapter 18).

pub mod counter;
mod guards;
pub mod hoist;
mod induction;
mod plan;
pub mod registers;
pub mod rotate;
mod shape;
pub mod vectorise;
pub mod version;
