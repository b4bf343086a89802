//! Loop optimisations (chapter 18).

mod counted;
pub mod counter;
mod guards;
pub mod hoist;
mod induction;
mod plan;
pub mod registers;
pub mod regroup;
pub mod rotate;
mod shape;
pub mod stretch;
pub mod unroll;
pub mod vectorise;
pub mod version;
