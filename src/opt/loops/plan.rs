//! Works out a loop's body without its checks and invariants, and the guards that allow that.
//!
//! An index that moves by a fixed stride is in bounds if its first and last values are.

use super::guards::Guards;
use super::induction::Evolution::{Fixed, Linear, Other};
use super::induction::Induction;
use super::shape::{Nest, Shape};
use crate::ir::{BinOp, Fault, Globals, Home, Kind, Place, RelOp, Runtime};
use crate::opt::Context;
use crate::opt::analysis::{Definitions, Effect};
use crate::tac::{Address, Block, Condition, Function, Instr, LoopId, Op, Operand, Table};

/// A longer arm will keep its branch anyway.
const MOST_IN_ARM: usize = 20;

pub struct Plan<'a> {
    globals: &'a Globals,
    context: &'a Context<'a>,
    definitions: &'a Definitions,
    effects: &'a Table<LoopId, Effect>,
    /// This loop's.
    effect: Effect,
    induction: Induction,
    pub guards: Guards,
    /// The condition for another trip.
    again: Option<Condition>,
    /// Once it has been asked for.
    last_trip: Option<Option<Operand>>,
    /// Whether the guards have bought anything.
    pub pays: bool,
}

impl<'a> Plan<'a> {
    /// Takes the function's temps until the guards are finished.
    pub fn new(
        function: &mut Function,
        (nest, shape): (&Nest, Shape),
        (definitions, effects): (&'a Definitions, &'a Table<LoopId, Effect>),
        globals: &'a Globals,
        context: &'a Context<'a>,
    ) -> Self {
        let span = function.blocks[shape.back.from].exit.span;
        Self {
            globals,
            context,
            definitions,
            effects,
            effect: effects[shape.id],
            induction: Induction::new(function, nest, shape, definitions),
            guards: Guards::new(std::mem::take(&mut function.temps), span),
            again: function.condition_on(shape.back),
            last_trip: None,
            pays: false,
        }
    }

    /// The number of the last trip, if the loop is counted. Others may end it sooner.
    fn last_trip(&mut self) -> Option<Operand> {
        *self
            .last_trip
            .get_or_insert_with(|| self.induction.last_trip(self.again?, &mut self.guards))
    }

    /// The instructions of each block of the fast loop.
    pub fn fast_bodies(
        &mut self,
        function: &Function,
        nest: &Nest,
        shape: Shape,
    ) -> Vec<(Block, Vec<Instr>)> {
        // The program's own test of a counter or an invariant is probably what keeps an index in
        // bounds, so a guard for the code behind that test would probably fail.
        let mut sheltered: Vec<Block> = Vec::new();
        let mut bodies = Vec::new();
        for &block in nest.blocks(shape) {
            let test = nest.flow.only_way_in(block).and_then(|edge| function.condition_on(edge));
            let is_regular = |operand| self.induction.of(operand) != Other;
            let skips_one = |test: Condition| test.op == RelOp::Ne && test.b.temp().is_some();
            let mut instrs = function.blocks[block].instrs.clone();
            if test.is_some_and(|test| is_regular(test.a) && is_regular(test.b) && !skips_one(test))
                || sheltered.contains(&nest.flow.dominators.parent(block))
            {
                sheltered.push(block);
            } else {
                instrs.iter_mut().for_each(|instr| self.lift(instr));
            }
            bodies.push((block, instrs));
        }
        for (block, instrs) in bodies.iter_mut().filter(|(block, _)| !sheltered.contains(block)) {
            let is_short_arm = !nest.flow.dominators.dominates(*block, shape.back.from)
                && instrs.len() <= MOST_IN_ARM
                && !instrs.iter().any(|instr| matches!(instr.op, Op::Call(..) | Op::New(..)));
            instrs
                .iter_mut()
                .for_each(|instr| _ = self.use_shortest_row(instr, function, (nest, shape)));
            instrs.retain_mut(|instr| self.keeps(instr, is_short_arm));
        }
        bodies
    }

    /// Moves an invariant computation to the guards, and notes a linear one.
    fn lift(&mut self, instr: &mut Instr) {
        let mut is_fixed = true;
        instr.op.operands_mut(|operand| match self.induction.of(*operand) {
            Fixed(value) => *operand = value,
            _ => is_fixed = false,
        });
        let Some(dst) = instr.result() else { return };
        match instr.op {
            _ if !is_fixed => return self.induction.note(dst, &instr.op),
            Op::Binary(op, _, divisor) if op.divides() => {
                self.guards.require(divisor, RelOp::Ne, 0)
            }
            Op::Binary(..) | Op::Select(..) => {}
            Op::Load(address)
                if !self.context.effects.of(&instr.op).reads.meets(self.effect.writes) =>
            {
                self.pays |= self.guard_access(address);
            }
            _ => return,
        }
        let value = self.guards.compute(self.guards.temps[dst].kind, instr.op.clone());
        self.induction.fix(dst, value);
        instr.op = Op::Copy(value);
    }

    /// A walk down a column, `m[k][j]`, checks `j` against another row on every trip. The shortest of
    /// those rows will do for them all, if the loop around this one lets hoisting find it just once.
    fn use_shortest_row(
        &mut self,
        instr: &mut Instr,
        function: &Function,
        (nest, shape): (&Nest, Shape),
    ) -> Option<()> {
        // Earlier loops have lost their checks, so only this one's instructions are where they were.
        let is_inside =
            |operand| nest.flow.loops.contains(shape.id, self.definitions.block(operand));
        let defined =
            |operand| is_inside(operand).then(|| self.definitions.op(function, operand))?;
        let Op::Check(Fault::Index, test) = &mut instr.op else { return None };
        let &Op::Load(Address { base: row, place: Place::LENGTH, .. }) = defined(test.b)? else {
            return None;
        };
        let &Op::Load(Address { base, index, place, .. }) = defined(row)? else {
            return None;
        };
        is_inside(index).then_some(())?;
        let (first, step) = self.induction.basic(self.definitions.linear(function, index).0)?;
        let (loops, outer) = (&nest.flow.loops, nest.flow.loops.all[shape.id].parent?);
        let is_outside = |operand| !loops.contains(outer, self.definitions.block(operand));
        let is_column = step == 1.into()
            && matches!(self.induction.of(test.a), Fixed(_))
            && [base, first, self.again?.b].into_iter().all(is_outside)
            && !self.context.effects.set_of(place).meets(self.effects[outer].writes);
        let last_trip = is_column.then(|| self.last_trip())??;
        let [low, high] =
            [0.into(), last_trip].map(|trip| self.induction.on_trip(index, trip, &mut self.guards));
        // With both sides fixed, the check is sure to become a guard.
        test.b = self
            .guards
            .compute(Kind::Int, Op::runtime(Runtime::Shortest(place), &[base, low, high]));
        Some(())
    }

    fn keeps(&mut self, instr: &mut Instr, is_short_arm: bool) -> bool {
        match instr.op {
            Op::Check(fault, test) if fault != Fault::Stack && self.guard(test) => {
                self.pays = true;
                return false;
            }
            // Then it can run whichever way the branch before it goes.
            Op::Load(address) | Op::Store(address, _) if is_short_arm => {
                instr.in_bounds = self.guard_access(address);
                self.pays |= instr.in_bounds;
            }
            _ => {}
        }
        true
    }

    /// Adds guards that make an address in the heap valid on every trip, if it can.
    fn guard_access(&mut self, Address { base, index, place, .. }: Address) -> bool {
        match self.globals.places[place].home {
            _ if self.induction.of(base) != Fixed(base) || place == Place::LENGTH => false,
            Home::Frame(_) => false,
            Home::Field => self.guard(Condition::new(base, RelOp::Ne, 0)),
            Home::Element => {
                let length = self.guards.compute(Kind::Int, Op::Load(Address::length(base)));
                self.guard(Condition::new(index, RelOp::ULt, length))
            }
        }
    }

    /// Adds guards that make a condition hold on every trip, if it can.
    fn guard(&mut self, Condition { op, a, b }: Condition) -> bool {
        let stride = match (self.induction.of(a), op, self.induction.of(b)) {
            (Fixed(_), _, Fixed(_)) => {
                self.guards.require(a, op, b);
                return true;
            }
            (Linear(stride), RelOp::ULt, Fixed(_)) => stride,
            _ => return false,
        };
        let Some(last_trip) = self.last_trip() else {
            return self.guard_by_limit(a, b).or_else(|| self.guard_by_meeting(a, b)).is_some();
        };
        let [first, last] =
            [0.into(), last_trip].map(|trip| self.induction.on_trip(a, trip, &mut self.guards));
        // The whole distance must fit in 32 bits, or the ends say nothing of what lies between.
        match stride.map(i32::unsigned_abs) {
            Some(0 | 1) => {}
            Some(stride) => self.guards.require(last_trip, RelOp::ULe, (u32::MAX / stride) as i32),
            None => {
                let second = self.induction.on_trip(a, 1.into(), &mut self.guards);
                let stride = self.guards.binary(BinOp::Minus, second, first);
                let larger = self.guards.binary(BinOp::Or, stride, last_trip);
                self.guards.require(larger, RelOp::ULt, 1 << 16);
            }
        }
        let (low, high) =
            if stride.is_some_and(i32::is_negative) { (last, first) } else { (first, last) };
        self.guards.require(high, RelOp::ULt, b);
        self.guards.require(low, RelOp::ULe, high);
        true
    }

    /// For a counter whose step is not a constant, as in a sieve: the loop's own test bounds it.
    fn guard_by_limit(&mut self, counter: Operand, length: Operand) -> Option<()> {
        let (first, step) = self.induction.basic(counter)?;
        let Condition { op: RelOp::Lt | RelOp::Le, a: next, b: limit } = self.again? else {
            return None;
        };
        let Fixed(limit) = self.induction.of(limit) else { return None };
        (self.induction.stepped(next, step) == Some(counter)).then_some(())?;
        let is_strict = self.again?.op == RelOp::Lt;
        self.guards.require(first, RelOp::ULt, length);
        self.guards.require(limit, if is_strict { RelOp::Le } else { RelOp::Lt }, length);
        // Then no step can wrap, or go down.
        let larger = self.guards.binary(BinOp::Or, step, length);
        self.guards.require(larger, RelOp::ULt, 1 << 30);
        Some(())
    }

    /// For two counters that step towards each other until they meet, as in reversing an array.
    fn guard_by_meeting(&mut self, counter: Operand, length: Operand) -> Option<()> {
        let again = self.again?;
        let again = if matches!(again.op, RelOp::Gt | RelOp::Ge) { again.swapped() } else { again };
        let counters = [self.induction.stepped(again.a, 1)?, self.induction.stepped(again.b, -1)?];
        (matches!(again.op, RelOp::Lt | RelOp::Le) && counters.contains(&counter)).then_some(())?;
        for counter in counters {
            self.guards.require(self.induction.basic(counter)?.0, RelOp::ULt, length);
        }
        Some(())
    }
}
