//! Writes the two arms of a branch as one straight piece of code.

use super::speculate::Speculator;
use crate::ir::{BinOp, Fault, Home, Kind, RelOp, Temp, Temps};
use crate::source::Span;
use crate::tac::{Address, Block, BlockData, Condition, ExitKind, Instr, Op, Operand};

/// How far to go.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    Nothing,
    /// A store in one arm may happen always, putting back what was there when its arm is not taken.
    Stores,
    /// The code may have checks too, before any store. They stand for guards.
    Guards,
}

pub struct Merged<'a> {
    speculator: &'a Speculator<'a>,
    temps: &'a mut Temps,
    block: Block,
    condition: Condition,
    span: Span,
    trust: Trust,
    /// Addresses that are in use by now, and so are valid.
    known: Vec<Address>,
    /// Temps that are copies of others.
    renamed: Vec<(Operand, Operand)>,
    pub instrs: Vec<Instr>,
}

fn is_store(instr: &Instr) -> bool {
    matches!(instr.op, Op::Store(..))
}

impl<'a> Merged<'a> {
    pub fn new(
        speculator: &'a Speculator,
        temps: &'a mut Temps,
        (block, data): (Block, &BlockData),
        trust: Trust,
    ) -> Self {
        let ExitKind::Branch(condition) = data.exit.kind else {
            unreachable!("only a branch has arms")
        };
        let known =
            data.instrs.iter().rev().take(32).filter_map(|instr| instr.op.address()).collect();
        let (renamed, instrs) = Default::default();
        Self {
            speculator,
            temps,
            block,
            condition,
            span: data.exit.span,
            trust,
            known,
            renamed,
            instrs,
        }
    }

    /// Roughly in instructions.
    pub fn cost(&self) -> usize {
        let is_index = |temp| {
            self.instrs
                .iter()
                .any(|user| user.op.address().is_some_and(|at| at.index == Operand::Temp(temp)))
        };
        let cost = |instr: &Instr| match instr.op {
            Op::Copy(_) => 0,
            Op::Binary(BinOp::Plus, _, Operand::Const(_))
                if instr.result().is_some_and(is_index) =>
            {
                0
            }
            Op::Select(_, Operand::Const(0 | 1), Operand::Const(0 | 1)) => 1,
            Op::Select(..) => 2,
            Op::Binary(op, ..) if op.divides() => 4,
            _ => 1,
        };
        self.instrs.iter().map(cost).sum()
    }

    /// If each arm has one store, and to the same address, those become one store at the end.
    pub fn arms(&mut self, yes: &[Instr], no: &[Instr]) -> Option<()> {
        let only_store = |arm: &[Instr]| {
            let position = arm.iter().position(is_store)?;
            arm[position + 1..]
                .iter()
                .all(|rest| matches!(rest.op, Op::Binary(..) | Op::Copy(_)))
                .then_some(position)
        };
        let shared = only_store(yes).zip(only_store(no));
        for (arm, is_yes, skipped) in
            [(yes, true, shared.map(|at| at.0)), (no, false, shared.map(|at| at.1))]
        {
            let mut instrs =
                arm.iter().enumerate().filter(|&(position, _)| Some(position) != skipped);
            instrs.try_for_each(|(_, instr)| self.instr(instr.clone(), is_yes))?;
        }
        let Some((first, second)) = shared else { return Some(()) };
        let (Op::Store(address, a), Op::Store(other, b)) =
            (self.rename(&yes[first].op), self.rename(&no[second].op))
        else {
            return None;
        };
        let value = self.choose(self.speculator.globals.width(address.place).kind(), a, b);
        (address == other)
            .then(|| self.instrs.push(Instr::effect(Op::Store(address, value), yes[first].span)))
    }

    fn current(&self, operand: Operand) -> Operand {
        self.renamed.iter().find(|pair| pair.0 == operand).map_or(operand, |pair| pair.1)
    }

    fn rename(&self, op: &Op) -> Op {
        let mut op = op.clone();
        op.operands_mut(|operand| *operand = self.current(*operand));
        op
    }

    fn instr(&mut self, mut instr: Instr, is_yes: bool) -> Option<()> {
        instr.op = self.rename(&instr.op);
        match instr.op {
            Op::Check(Fault::Index, test) => return self.guard(test, instr.span),
            Op::Store(address, new) => {
                let info = &self.speculator.globals.places[address.place];
                (self.trust >= Trust::Stores
                    && info.home == Home::Element
                    && info.width.kind() == Kind::Int)
                    .then_some(())?;
                self.make_valid(address, &instr)?;
                let old = self.value(Kind::Int, Op::Load(address));
                let (yes, no) = if is_yes { (new, old) } else { (old, new) };
                instr.op = Op::Store(address, self.choose(Kind::Int, yes, no));
            }
            Op::Load(address) if !self.speculator.can_run(&instr, self.block) => {
                self.make_valid(address, &instr)?
            }
            _ => self.speculator.can_run(&instr, self.block).then_some(())?,
        }
        let is_same = |earlier: &&Instr| earlier.op == instr.op;
        if let Some(twin) = self
            .instrs
            .iter()
            .rev()
            .take_while(|i| !is_store(i))
            .find(is_same)
            .and_then(Instr::result)
        {
            instr.op = Op::Copy(twin.into());
        }
        if let Op::Copy(value) = instr.op {
            self.renamed.extend(instr.result().map(|dst| (dst.into(), value)));
        }
        self.instrs.push(instr);
        Some(())
    }

    /// The check that the program had may have been proved from the branch, so this makes its own.
    fn make_valid(&mut self, address: Address, instr: &Instr) -> Option<()> {
        if !instr.in_bounds && !self.known.contains(&address) {
            (self.speculator.globals.places[address.place].home == Home::Element).then_some(())?;
            let length = self.value(Kind::Int, Op::Load(Address::length(address.base)));
            self.guard(Condition::new(address.index, RelOp::ULt, length), instr.span)?;
            self.known.push(address);
        }
        Some(())
    }

    fn guard(&mut self, test: Condition, span: Span) -> Option<()> {
        let check = Op::Check(Fault::Index, test);
        if !self.instrs.iter().any(|earlier| earlier.op == check) {
            (self.trust == Trust::Guards && !self.instrs.iter().any(is_store)).then_some(())?;
            self.instrs.push(Instr::effect(check, span));
        }
        Some(())
    }

    fn value(&mut self, kind: Kind, op: Op) -> Operand {
        let dst = self.temps.push(kind.into());
        self.instrs.push(Instr::new(dst, op, self.span));
        dst.into()
    }

    fn choose(&mut self, kind: Kind, yes: Operand, no: Operand) -> Operand {
        if yes == no { yes } else { self.value(kind, Op::Select(self.condition, yes, no)) }
    }

    pub fn choose_for(&mut self, phi: Temp, yes: Operand, no: Operand) -> Operand {
        self.choose(self.temps[phi].kind, self.current(yes), self.current(no))
    }
}
