//! Facts that several passes need. Nothing here changes the code.

mod call_graph;
mod definitions;
mod effects;
mod flow;
mod knowledge;
mod non_nil;
mod range;
mod summary;
mod walk;

pub use call_graph::CallGraph;
pub use definitions::Definitions;
pub use effects::{Effect, Effects, PlaceSet};
pub use flow::Flow;
pub use knowledge::Knowledge;
pub use non_nil::NonNil;
pub use range::Range;
pub use summary::{Slot, Summary};
pub use walk::{Visitor, walk};
