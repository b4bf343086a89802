//! Turns each branch that may be out of reach into the opposite branch around a jump.
//!
//! Distances are measured as if every branch were made long, so one pass is enough.

use super::instr::{Code, Instr, Item, Label};

/// `reach` is in instructions, either way.
pub fn lengthen_branches(code: &mut Code, reach: u32) {
    let words =
        |item: &Item| item.instr.words() + u32::from(matches!(item.instr, Instr::Branch(..)));
    let (mut places, mut place) = (vec![0; code.labels as usize], 0);
    for item in &code.items {
        if let Instr::Label(label) = item.instr {
            places[label.as_u32() as usize] = place;
        }
        place += words(item);
    }
    if place < reach {
        return;
    }
    place = 0;
    for item in std::mem::take(&mut code.items) {
        match item.instr {
            Instr::Branch(test, to, _) if places[to.as_u32() as usize].abs_diff(place) >= reach => {
                let past = Label::from_u32(code.labels);
                code.labels += 1;
                let around = Instr::Branch(test.negated(), past, false);
                let long = [around, Instr::Jump(to, false), Instr::Label(past)];
                code.items.extend(long.map(|instr| Item { instr, ..item }));
            }
            _ => code.items.push(item),
        }
        place += words(&item);
    }
}
