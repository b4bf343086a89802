//! Replaces a branch around a little work by doing both arms and choosing between their results.

use rustc_hash::FxHashSet;

use super::speculate::Speculator;
use crate::ir::{Globals, Home, Kind, Temps};
use crate::opt::Context;
use crate::tac::{Address, Block, Condition, Edge, Exit, ExitKind, Function, Instr, LoopId, Op, Operand};

/// The most work that is better done always than risked on a branch. A choice counts double.
const BUDGET: usize = 8;

pub fn run(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    if function.blocks.len() == 1 {
        return false;
    }
    let mut speculator = Speculator::new(function, globals, context);
    let budget = if globals.word < 8 { BUDGET / 2 } else { BUDGET };
    let mut changed = false;
    // In an interpreter's loop, the branches taken are what predict the jump through the table.
    let loops = &speculator.flow.loops;
    let switches = function.blocks.iter().filter(|(_, data)| matches!(data.exit.kind, ExitKind::Switch(..)));
    let dispatchers: FxHashSet<LoopId> = switches.filter_map(|(block, _)| loops.around(block)).collect();
    for block in function.blocks.keys().rev() {
        let dispatches = speculator.flow.loops.around(block).is_some_and(|id| dispatchers.contains(&id));
        let budget = if dispatches { 1 } else { budget };
        changed |= [[true, true], [true, false], [false, true], [false, false]]
            .into_iter()
            .any(|through| convert(function, &mut speculator, block, through, budget).is_some());
    }
    if changed {
        function.reorder();
    }
    changed
}

/// `through` says which of the branch's edges reach the join through a block of their own.
fn convert(
    function: &mut Function,
    speculator: &mut Speculator,
    block: Block,
    through: [bool; 2],
    budget: usize,
) -> Option<()> {
    let data = &function.blocks[block];
    let ExitKind::Branch(condition) = data.exit.kind else { return None };
    let side = |index: usize| {
        let edge = &data.exit.edges[index];
        if !through[index] {
            return Some((&[][..], edge));
        }
        let arm = speculator.arm(function, edge).filter(|arm| arm.instrs.len() <= 2 * budget)?;
        matches!(arm.exit.kind, ExitKind::Jump).then(|| (&arm.instrs[..], &arm.exit.edges[0]))
    };
    let ((yes, yes_edge), (no, no_edge)) = (side(0)?, side(1)?);
    let join = Some(yes_edge.to).filter(|&join| join == no_edge.to)?;
    let is_store = |instr: &Instr| matches!(instr.op, Op::Store(..));
    yes.iter()
        .chain(no)
        .all(|instr| is_store(instr) || speculator.can_run(instr, block))
        .then_some(())?;

    let (yes, no, args) =
        (yes.to_vec(), no.to_vec(), [yes_edge.args.clone(), no_edge.args.clone()]);
    let (span, known) = (
        data.exit.span,
        data.instrs.iter().rev().take(32).filter_map(|i| i.op.address()).collect(),
    );
    let in_loop = speculator.flow.loops.depth(block) > 0;
    let mut merged = Merged {
        globals: speculator.globals,
        temps: &mut function.temps,
        condition,
        known,
        in_loop,
        instrs: Vec::new(),
        renamed: Vec::new(),
    };
    merged.arms(yes, no)?;
    let choose = |((&phi, &yes), &no): ((&crate::ir::Temp, _), _)| {
        let kind = merged.temps[phi].kind;
        merged.choose(kind, yes, no, span)
    };
    let args = function.blocks[join].phis.iter().zip(&args[0]).zip(&args[1]).map(choose).collect();
    let cost = |instr: &Instr| match instr.op {
        Op::Copy(_) => 0,
        Op::Select(_, Operand::Const(0 | 1), Operand::Const(0 | 1)) => 1,
        Op::Select(..) => 2,
        Op::Binary(op, ..) if op.divides() => 4,
        _ => 1,
    };
    (merged.instrs.iter().map(cost).sum::<usize>() <= budget).then_some(())?;

    let data = &mut function.blocks[block];
    data.instrs.append(&mut merged.instrs);
    data.exit = Exit::jump(Edge { to: join, args }, span);
    speculator.ways_in[join] -= 1;
    // The block may now be an arm of the branch before it.
    if speculator.ways_in[join] == 1 && join > block {
        let mut rest = std::mem::take(&mut function.blocks[join]);
        let data = &mut function.blocks[block];
        let copies = rest.phis.iter().zip(&data.exit.edges[0].args);
        data.instrs.extend(copies.map(|(&phi, &arg)| Instr::new(phi, Op::Copy(arg), span)));
        data.instrs.append(&mut rest.instrs);
        data.exit = rest.exit;
    }
    Some(())
}

/// The code of both arms, one after the other.
struct Merged<'a> {
    globals: &'a Globals,
    temps: &'a mut Temps,
    condition: Condition,
    /// Addresses that were in use just before the branch, and so are valid.
    known: Vec<Address>,
    in_loop: bool,
    instrs: Vec<Instr>,
    /// Temps that are copies of others.
    renamed: Vec<(Operand, Operand)>,
}

impl Merged<'_> {
    fn arms(&mut self, mut yes: Vec<Instr>, mut no: Vec<Instr>) -> Option<()> {
        let is_store = |instr: &Instr| matches!(instr.op, Op::Store(..));
        let both_store = yes.last().is_some_and(is_store) && no.last().is_some_and(is_store);
        let last = both_store.then(|| yes.pop().zip(no.pop())).flatten();
        yes.into_iter().try_for_each(|instr| self.instr(instr, true))?;
        no.into_iter().try_for_each(|instr| self.instr(instr, false))?;
        let Some((mut yes, mut no)) = last else { return Some(()) };
        [&mut yes, &mut no].into_iter().for_each(|instr| self.rename(instr));
        match (&yes.op, &no.op) {
            (&Op::Store(address, a), &Op::Store(other, b)) if address == other => {
                let value = self.choose(self.globals.width(address.place).kind(), a, b, yes.span);
                self.instrs.push(Instr::effect(Op::Store(address, value), yes.span));
                Some(())
            }
            _ => None,
        }
    }

    fn rename(&self, instr: &mut Instr) {
        instr.op.operands_mut(|operand| {
            *operand =
                self.renamed.iter().find(|pair| pair.0 == *operand).map_or(*operand, |pair| pair.1);
        });
    }

    fn instr(&mut self, mut instr: Instr, is_yes: bool) -> Option<()> {
        self.rename(&mut instr);
        match instr.op {
            // When its arm is not taken, it puts back what was there.
            Op::Store(address, new) => {
                let info = &self.globals.places[address.place];
                let is_valid = instr.in_bounds || self.known.contains(&address);
                (is_valid
                    && self.in_loop
                    && info.home == Home::Element
                    && info.width.kind() == Kind::Int)
                    .then_some(())?;
                let old = self.temps.push(Kind::Int.into());
                self.instrs.push(Instr::new(old, Op::Load(address), instr.span));
                let (yes, no) = if is_yes { (new, old.into()) } else { (old.into(), new) };
                instr.op = Op::Store(address, self.choose(Kind::Int, yes, no, instr.span));
            }
            Op::Binary(..) => {
                let twin = self.instrs.iter().find(|earlier| earlier.op == instr.op);
                twin.and_then(Instr::result)
                    .into_iter()
                    .for_each(|twin| instr.op = Op::Copy(twin.into()));
            }
            _ => {}
        }
        if let Op::Copy(value) = instr.op {
            self.renamed.extend(instr.result().map(|dst| (dst.into(), value)));
        }
        self.instrs.push(instr);
        Some(())
    }

    fn choose(
        &mut self,
        kind: Kind,
        yes: Operand,
        no: Operand,
        span: crate::source::Span,
    ) -> Operand {
        if yes == no {
            return yes;
        }
        let dst = self.temps.push(kind.into());
        self.instrs.push(Instr::new(dst, Op::Select(self.condition, yes, no), span));
        dst.into()
    }
}
