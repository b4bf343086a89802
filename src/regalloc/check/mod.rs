//! Checks an allocation, sharing no code with the allocator.
//!
//! It runs the code from before and the code from after side by side, on symbolic values. Copies
//! and constants may differ freely between the two, and just pass values around. Every other
//! instruction must appear in both, and read the same values in both. Where paths meet, two names
//! keep one value only if they had one value on each path.

mod state;

use anyhow::{Result, bail, ensure};
use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::codegen::{BlockData, Instruction, Line, Reg, Role};
use crate::tac::{Block, Table};
use state::{Name, Side, State, Value, Values};

type Blocks<I> = Table<Block, BlockData<I>>;

pub fn check<I: Instruction>(before: &Blocks<I>, after: &Blocks<I>) -> Result<()> {
    let same_shape = |(a, b): (&BlockData<I>, &BlockData<I>)| a.successors == b.successors;
    ensure!(before.values().zip(after.values()).all(same_shape), "the control flow has changed");
    let (mut checker, mut arrival) = (Checker::default(), State::default());
    (0..64).map(Reg::machine).for_each(|reg| checker.define(&mut arrival, reg, reg));
    let finished = finished_names(before, after);
    let mut is_header: Table<Block, bool> = vec![false; before.len()].into();
    for (block, data) in before.iter() {
        data.successors
            .iter()
            .filter(|&&next| next <= block)
            .for_each(|&next| is_header[next] = true);
    }

    // Each sweep follows the forward edges. A loop's header keeps its state for the next.
    let mut starts: Table<Block, Option<State>> = vec![None; before.len()].into();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        starts[Block::ENTRY] = Some(arrival.clone());
        for (block, data) in before.iter() {
            let start = if is_header[block] { starts[block].clone() } else { starts[block].take() };
            let mut state = start.expect("a forward edge leads to every block");
            finished[block].iter().for_each(|&name| state.set(name, None));
            // States only lose facts, so a fault that shows early would show at the fixed point too.
            if let Err(error) = checker.run(&mut state, &data.lines, &after[block].lines) {
                bail!("in {block}: {error}");
            }
            for &next in &data.successors {
                let start = starts[next].get_or_insert_with(|| state.clone());
                let known = (next <= block && !changed).then(|| start.measure());
                start.meet(&state, &mut checker.values);
                changed |= known.is_some_and(|known| known != start.measure());
            }
        }
    }
    Ok(())
}

#[derive(Default)]
struct Checker {
    values: Values,
    /// Numbers the constants by their instructions' text.
    constants: FxHashMap<String, u32>,
}

impl Checker {
    fn define(&mut self, state: &mut State, old: Reg, new: Reg) {
        let value = Some(self.values.fresh());
        state.set((Side::Before, old), value);
        state.set((Side::After, new), value);
    }

    fn run<I: Instruction>(
        &mut self,
        state: &mut State,
        old: &[Line<I>],
        new: &[Line<I>],
    ) -> Result<()> {
        for line in new {
            let (regs, slots) = (mentions(line.instr()), slots_allowed(*line.instr()));
            ensure!(
                regs.iter().all(|reg| reg.0.temp().is_none()),
                "{:?} has a temp",
                *line.instr()
            );
            ensure!(slots, "{:?} has a slot where none may stand", *line.instr());
        }
        let (mut old, mut new) = (old.iter(), new.iter());
        loop {
            let old = old.find(|line| !self.pass_value(state, Side::Before, *line.instr()));
            let new = new.find(|line| !self.pass_value(state, Side::After, *line.instr()));
            match (old, new) {
                (None, None) => return Ok(()),
                (Some(old), Some(new)) if shape(*old.instr()) == shape(*new.instr()) => {
                    self.execute(state, old.instr(), new.instr())?;
                }
                _ => bail!("{old:?} has become {new:?}"),
            }
        }
    }

    /// Runs a copy or a constant on one side. False for any other instruction.
    fn pass_value<I: Instruction>(&mut self, state: &mut State, side: Side, instr: I) -> bool {
        let (dst, value) = if let Some((dst, src)) = instr.as_copy() {
            (dst, state.get((side, src)))
        } else if instr.is_constant() {
            let next = self.constants.len() as u32;
            let number = *self.constants.entry(format!("{:?}", shape(instr))).or_insert(next);
            (mentions(&instr)[0].0, Some(Value::Constant(number)))
        } else {
            return false;
        };
        state.set((side, dst), value);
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
            let (wanted, found) = (state.get((Side::Before, was)), state.get((Side::After, now)));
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
}

/// Keeps states small: for each block, temps and slots that nothing from there on can read.
fn finished_names<I: Instruction>(
    before: &Blocks<I>,
    after: &Blocks<I>,
) -> Table<Block, Vec<Name>> {
    // The last block to mention each name, and whether it is the only one and assigns it first.
    let mut last_mention = FxHashMap::<Name, (usize, bool)>::default();
    for (side, blocks) in [(Side::Before, before), (Side::After, after)] {
        for (block, data) in blocks.values().enumerate() {
            for (reg, role) in data.lines.iter().flat_map(|line| mentions(line.instr())) {
                let (last, local) =
                    last_mention.entry((side, reg)).or_insert((block, !role.reads()));
                (*last, *local) = (block, *local && *last == block);
            }
        }
    }
    // For each block, the last one that jumps back to it or past it, or to a block that does.
    let mut horizon: Vec<usize> = (0..before.len()).collect();
    for (block, data) in before.values().enumerate() {
        data.successors
            .iter()
            .for_each(|next| horizon[next.index()] = horizon[next.index()].max(block));
    }
    (1..horizon.len()).for_each(|block| horizon[block] = horizon[block].max(horizon[block - 1]));
    (0..horizon.len()).rev().for_each(|block| horizon[block] = horizon[horizon[block]]);

    let mut finished: Table<Block, Vec<Name>> = vec![Vec::new(); before.len()].into();
    for (name, (last, local)) in last_mention.into_iter().filter(|(name, _)| !name.1.is_machine()) {
        let next = Block::new(1 + if local { last } else { horizon[last] });
        finished.get_mut(next).into_iter().for_each(|names| names.push(name));
    }
    finished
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
