//! Gives an array type one-byte elements if all that the program ever puts in it is 0 to 255.
//! Tiger has no type for flags or characters, so such arrays are common.

use crate::ir::{Home, Width};
use crate::opt::Context;
use crate::opt::analysis::{Range, Slot};
use crate::tac::Program;

pub fn run(program: &mut Program, context: &mut Context) {
    for (place, info) in program.globals.places.iter_mut() {
        let fits =
            context.summary.get(Slot::Place(place)).is_some_and(|all| all.is_within(Range::BYTE));
        if info.home == Home::Element && info.width == Width::Int && fits {
            info.width = Width::Byte;
        }
    }
}
