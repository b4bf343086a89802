//! Checks an allocation, sharing no code with the allocator.
//!
//! It runs the code from before and the code from after side by side, on symbolic values. Copies
//! and constants may differ freely between the two, and just pass values around. Every other
//! instruction must appear in both, and read the same values in both. Where paths meet, two names
//! keep one value only if they had one value on each path.

use anyhow::{Result, bail, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::codegen::{BlockData, Instruction, Line, Reg, Role};
use crate::tac::{Block, Table};

type Blocks<I> = Table<Block, BlockData<I>>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Before,
    After,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Value {
    Constant(u32),
    Computed(u64),
}

/// What each name holds. A name that is missing holds nothing of use.
type State = FxHashMap<(Side, Reg), Value>;

pub fn check<I: Instruction>(before: &Blocks<I>, after: &Blocks<I>) -> Result<()> {
    let same_shape = |(a, b): (&BlockData<I>, &BlockData<I>)| a.successors == b.successors;
    ensure!(before.values().zip(after.values()).all(same_shape), "the control flow has changed");
    let mut checker = Checker { values: 0, constants: FxHashMap::default() };
    let relevance = Relevance::new(before, after);
    let mut starts: Table<Block, Option<State>> = vec![None; before.len()].into();
    let mut arrival = State::default();
    (0..64).for_each(|number| {
        checker.define(&mut arrival, Reg::machine(number), Reg::machine(number))
    });
    starts[Block::ENTRY] = Some(arrival);
    let mut work = std::collections::BTreeSet::from([Block::ENTRY]);
    while let Some(block) = work.pop_first() {
        let mut state = starts[block].clone().expect("a block is visited once it has a state");
        // States only lose facts, so a fault that shows early would show at the fixed point too.
        if let Err(error) = checker.run(&mut state, &before[block].lines, &after[block].lines) {
            bail!("in {block}: {error}");
        }
        for &next in &before[block].successors {
            let mut state = state.clone();
            state.retain(|&name, _| relevance.matters(name, next));
            if starts[next].as_mut().is_none_or(|old| checker.meet(old, &state)) {
                starts[next].get_or_insert(state);
                work.insert(next);
            }
        }
    }
    Ok(())
}

struct Checker {
    values: u64,
    /// Numbers the constants by their instructions' text.
    constants: FxHashMap<String, u32>,
}

impl Checker {
    fn fresh(&mut self) -> Value {
        self.values += 1;
        Value::Computed(self.values)
    }

    fn define(&mut self, state: &mut State, old: Reg, new: Reg) {
        let value = self.fresh();
        state.insert((Side::Before, old), value);
        state.insert((Side::After, new), value);
    }

    fn run<I: Instruction>(
        &mut self,
        state: &mut State,
        old: &[Line<I>],
        new: &[Line<I>],
    ) -> Result<()> {
        for line in new {
            let (regs, slots) = (mentions(&line.instr), slots_allowed(line.instr));
            ensure!(regs.iter().all(|reg| reg.0.temp().is_none()), "{:?} has a temp", line.instr);
            ensure!(slots, "{:?} has a slot where none may stand", line.instr);
        }
        let (mut old, mut new) = (old.iter(), new.iter());
        loop {
            let old = old.find(|line| !self.pass_value(state, Side::Before, line.instr));
            let new = new.find(|line| !self.pass_value(state, Side::After, line.instr));
            match (old, new) {
                (None, None) => return Ok(()),
                (Some(old), Some(new)) if shape(old.instr) == shape(new.instr) => {
                    self.execute(state, &old.instr, &new.instr)?;
                }
                _ => bail!("{old:?} has become {new:?}"),
            }
        }
    }

    /// Runs a copy or a constant on one side. False for any other instruction.
    fn pass_value<I: Instruction>(&mut self, state: &mut State, side: Side, instr: I) -> bool {
        let (dst, value) = if let Some((dst, src)) = instr.as_copy() {
            (dst, state.get(&(side, src)).copied())
        } else if instr.is_constant() {
            let next = self.constants.len() as u32;
            let number = *self.constants.entry(format!("{:?}", shape(instr))).or_insert(next);
            (mentions(&instr)[0].0, Some(Value::Constant(number)))
        } else {
            return false;
        };
        match value {
            Some(value) => state.insert((side, dst), value),
            None => state.remove(&(side, dst)),
        };
        true
    }

    fn execute<I: Instruction>(&mut self, state: &mut State, old: &I, new: &I) -> Result<()> {
        let fixed = old.fixed();
        let named = mentions(old).into_iter().zip(mentions(new)).map(|(a, b)| (a.0, b.0, a.1));
        let unnamed = (fixed.uses.iter().map(|reg| (reg, reg, Role::Use)))
            .chain(fixed.defs.iter().map(|reg| (reg, reg, Role::Def)));
        let all: Vec<(Reg, Reg, Role)> = named.chain(unnamed).collect();
        for &(was, now, _) in all.iter().filter(|mention| mention.2 == Role::EarlyDef) {
            self.define(state, was, now);
        }
        for &(was, now, _) in all.iter().filter(|mention| mention.2.reads()) {
            let (wanted, found) = (state.get(&(Side::Before, was)), state.get(&(Side::After, now)));
            ensure!(
                wanted.is_some() && wanted == found,
                "{now:?} does not hold {was:?} at {new:?}"
            );
        }
        let mut written = FxHashSet::default();
        for &(was, now, _) in all.iter().filter(|mention| mention.2.writes()) {
            ensure!(written.insert(now), "{new:?} writes {now:?} twice");
            self.define(state, was, now);
        }
        Ok(())
    }

    /// Keeps in `old` only what `new` agrees with, and says whether that lost anything.
    fn meet(&mut self, old: &mut State, new: &State) -> bool {
        let size = old.len();
        old.retain(|name, _| new.contains_key(name));
        let mut changed = old.len() < size;
        let (mut merged, mut seen) = (FxHashMap::default(), FxHashSet::default());
        for (name, value) in old.iter_mut() {
            let constant = matches!(value, Value::Constant(_));
            if !constant || *value != new[name] {
                *value = *merged.entry((*value, new[name])).or_insert_with(|| {
                    changed |= constant | !seen.insert(*value);
                    self.fresh()
                });
            }
        }
        changed
    }
}

/// Keeps states small, by knowing which names can no longer be mentioned.
struct Relevance {
    last_mention: FxHashMap<(Side, Reg), Block>,
    /// The lowest-numbered block that can be reached from each.
    earliest: Table<Block, Block>,
    /// The temps that each block using them assigns first.
    local: FxHashSet<Reg>,
}

impl Relevance {
    fn new<I: Instruction>(before: &Blocks<I>, after: &Blocks<I>) -> Self {
        let (mut last_mention, mut local) = (FxHashMap::default(), FxHashSet::default());
        for (side, blocks) in [(Side::Before, before), (Side::After, after)] {
            for (block, data) in blocks.iter() {
                for (reg, role) in data.lines.iter().flat_map(|line| mentions(&line.instr)) {
                    match last_mention.insert((side, reg), block) {
                        None if reg.temp().is_some() && !role.reads() => local.insert(reg),
                        Some(last) if last != block => local.remove(&reg),
                        _ => false,
                    };
                }
            }
        }
        let mut earliest: Table<Block, Block> = before.keys().collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (block, data) in before.iter().rev() {
                let least =
                    data.successors.iter().map(|&next| earliest[next]).fold(block, Block::min);
                changed |= std::mem::replace(&mut earliest[block], least) != least;
            }
        }
        Self { last_mention, earliest, local }
    }

    fn matters(&self, name: (Side, Reg), from: Block) -> bool {
        let mentioned =
            self.last_mention.get(&name).is_some_and(|&last| last >= self.earliest[from]);
        name.1.is_machine() || mentioned && !self.local.contains(&name.1)
    }
}

fn mentions<I: Instruction>(instr: &I) -> Vec<(Reg, Role)> {
    let mut mentions = Vec::new();
    instr.regs(|reg, role| mentions.push((reg, role)));
    mentions
}

/// The instruction with its registers blanked out.
fn shape<I: Instruction>(mut instr: I) -> I {
    instr.regs_mut(|reg, _, _| *reg = Reg::machine(0));
    instr
}

fn slots_allowed<I: Instruction>(mut instr: I) -> bool {
    let (mut slots, mut allowed) = (0, true);
    let is_copy = instr.as_copy().is_some();
    instr.regs_mut(|reg, _, may_be_slot| {
        slots += usize::from(reg.slot().is_some());
        allowed &= may_be_slot || is_copy || reg.slot().is_none();
    });
    allowed && slots <= 1
}
