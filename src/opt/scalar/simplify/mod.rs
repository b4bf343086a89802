//! Constant folding, copy propagation, value numbering and load forwarding, in one walk of the
//! dominator tree (sections 17.3 and 19.3). Each feeds the others, so they go together.
//!
//! Also drops a check or branch whose very condition was tested on the way there.

mod algebra;
mod available;
mod conditions;
mod memory;
mod strings;
mod versions;

use self::Found::{AtHand, Computed};
use self::available::{Available, Versioned};
use self::versions::Versions;
use crate::ir::{BinOp, Callee, Globals, Kind, Temp, Temps};
use crate::opt::Context;
use crate::opt::analysis::{Effects, Flow};
use crate::source::Span;
use crate::tac::{Address, Block, Condition, Exit, ExitKind, Function, Instr, Op, Operand, Table};

pub fn run(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    let flow = Flow::new(function);
    let (dominators, temps, size) = (&flow.dominators, function.temps.len(), function.size());
    let mut simplifier = Simplifier {
        globals,
        effects: &context.effects,
        flow: &flow,
        versions: Versions::new(function, &flow, &context.effects),
        values: function.temps.keys().map(Operand::Temp).collect(),
        shapes: function.per_temp(Shape::Unknown),
        binaries: Available::new(dominators, temps, size),
        truths: Available::new(dominators, temps, function.blocks.len()),
        loads: Available::new(dominators, temps, size / 8),
        others: Available::new(dominators, temps, size / 16),
        has_vectors: function.temps.values().any(|info| info.kind == Kind::Vector),
        temps: std::mem::take(&mut function.temps),
        added: Vec::new(),
        length: 0,
        accesses: Vec::new(),
        block: Block::ENTRY,
        span: Span::default(),
    };
    let mut taken = function.per_block(Taken::None);
    for &block in flow.dominators.preorder() {
        taken[block] = simplifier.block(function, block, &taken);
    }
    function.temps = simplifier.temps;
    for (data, &taken) in function.blocks.values_mut().zip(taken.values()) {
        if let Taken::Only(index) = taken {
            data.exit = Exit::jump(data.exit.edges.swap_remove(index as usize), data.exit.span);
        }
    }
    if taken.values().any(|&taken| taken != Taken::All) {
        function.reorder();
    }
    true
}

/// Which of a block's edges can be taken.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Taken {
    None,
    Only(u32),
    All,
}

struct Simplifier<'a> {
    globals: &'a Globals,
    effects: &'a Effects,
    flow: &'a Flow,
    versions: Versions,
    temps: Temps,
    /// What each temp is replaced by.
    values: Table<Temp, Operand>,
    shapes: Table<Temp, Shape>,
    binaries: Available<'a, (BinOp, Operand, Operand), Temp>,
    truths: Available<'a, Condition, bool>,
    loads: Available<'a, Versioned<Address>, Operand>,
    others: Available<'a, Versioned<Op>, Temp>,
    has_vectors: bool,
    block: Block,
    span: Span,
    /// How many instructions the block's new code has so far. These two give positions in it.
    length: usize,
    added: Vec<(usize, Instr)>,
    accesses: Vec<(usize, Address)>,
}

/// A temp's definition, as an entry of `binaries` or `others`.
#[derive(Clone, Copy)]
enum Shape {
    Unknown,
    Binary(u32),
    Other(u32),
}

/// What an operation comes to.
enum Outcome {
    Is(Operand),
    Binary(BinOp, Operand, Operand),
    /// Another operation, which is not binary.
    Becomes(Op),
    Stays,
}

/// Where an operation's result is.
enum Found {
    AtHand(Operand),
    /// The operation counts as done, into this temp.
    Computed(Temp),
}

/// What happens to an instruction. Most stay, so they are changed where they stand.
#[derive(PartialEq, Eq)]
enum Fate {
    Kept,
    Dropped,
    /// It is kept, but control never passes it.
    Fails,
}

impl Simplifier<'_> {
    fn block(
        &mut self,
        function: &mut Function,
        block: Block,
        taken: &Table<Block, Taken>,
    ) -> Taken {
        self.block = block;
        if !self.enter(function, taken) {
            return Taken::None;
        }
        let data = &mut function.blocks[block];
        let goes_on = self.instrs(&mut data.instrs);
        data.exit.operands_mut(|operand| *operand = self.current(*operand));
        self.span = data.exit.span;
        let taken = match data.exit.kind {
            _ if !goes_on => {
                data.exit = Exit::leave(ExitKind::Unreachable, data.exit.span);
                Taken::None
            }
            ExitKind::Branch(ref mut condition) => match self.condition(*condition) {
                Ok(simpler) => {
                    *condition = simpler;
                    Taken::All
                }
                Err(holds) => Taken::Only((!holds).into()),
            },
            ExitKind::Switch(Operand::Const(value), ref table) => {
                Taken::Only(table.get(value as u32 as usize).copied().unwrap_or(0))
            }
            _ => Taken::All,
        };
        if !self.added.is_empty() {
            let mut kept = std::mem::take(&mut data.instrs).into_iter();
            data.instrs.reserve(self.length);
            for (position, instr) in self.added.drain(..) {
                data.instrs.extend(kept.by_ref().take(position - data.instrs.len()));
                data.instrs.push(instr);
            }
            data.instrs.extend(kept);
        }
        taken
    }

    /// Learns from the edges into the block. Says whether any can be taken.
    fn enter(&mut self, function: &Function, taken: &Table<Block, Taken>) -> bool {
        let (block, flow) = (self.block, self.flow);
        let edges = flow.predecessors[block].iter().copied().filter(|edge| {
            edge.from >= block || [Taken::All, Taken::Only(edge.index)].contains(&taken[edge.from])
        });
        let mut forward = edges.clone().filter(|edge| edge.from < block);
        match (forward.next(), forward.next()) {
            (None, _) if block != Block::ENTRY => return false,
            (Some(only), None) => {
                function.condition_on(only).into_iter().for_each(|c| self.learn(c))
            }
            _ => {}
        }
        self.versions.enter(block, flow);
        for (index, &phi) in function.blocks[block].phis.iter().enumerate() {
            let args = edges.clone().map(|edge| self.current(function.edge(edge).args[index]));
            let mut others = args.filter(|&arg| arg != phi.into());
            if let Some(first) = others.next()
                && others.all(|arg| arg == first)
            {
                self.values[phi] = first;
            }
        }
        true
    }

    fn current(&self, operand: Operand) -> Operand {
        operand.temp().map_or(operand, |temp| self.values[temp])
    }

    /// Says whether control can pass them all.
    fn instrs(&mut self, instrs: &mut Vec<Instr>) -> bool {
        self.length = 0;
        self.accesses.clear();
        let mut goes_on = true;
        instrs.retain_mut(|instr| {
            goes_on && {
                let fate = self.instr(instr);
                goes_on = fate != Fate::Fails;
                fate != Fate::Dropped
            }
        });
        goes_on
    }

    #[inline]
    fn instr(&mut self, instr: &mut Instr) -> Fate {
        (self.span, instr.in_bounds) = (instr.span, false);
        instr.op.operands_mut(|operand| {
            if let Operand::Temp(temp) = *operand
                && self.values[temp] != *operand
            {
                *operand = self.values[temp];
            }
        });
        if self.has_vectors && self.involves_vectors(instr) {
            return self.pass(&instr.op);
        }
        if let Some(dst) = instr.result() {
            let AtHand(value) = self.define(Some(dst), &mut instr.op) else { return Fate::Kept };
            self.values[dst] = value;
            return Fate::Dropped;
        }
        match instr.op {
            Op::Check(fault, ref mut condition) => match self.condition(*condition) {
                Ok(simpler) => {
                    // A message shows the operands as the program wrote them.
                    if fault.operands() == 0 {
                        *condition = simpler;
                    }
                    self.learn(simpler);
                    self.pass(&instr.op)
                }
                Err(true) => Fate::Dropped,
                Err(false) => {
                    self.pass(&instr.op);
                    Fate::Fails
                }
            },
            Op::Store(address, value) if self.value_at(address) == Some(value) => Fate::Dropped,
            Op::Store(address, value) => {
                self.store(address, value);
                Fate::Kept
            }
            _ => match strings::simplify_effect(&mut instr.op) {
                true => self.pass(&instr.op),
                false => Fate::Dropped,
            },
        }
    }

    fn involves_vectors(&self, instr: &Instr) -> bool {
        let is_vector = |temp: Temp| self.temps[temp].kind == Kind::Vector;
        let mut found = instr.result().is_some_and(is_vector);
        instr.op.operands(|operand| found |= operand.temp().is_some_and(is_vector));
        found
    }

    /// Simplifies a new operation on ints, and gives its result.
    fn value(&mut self, mut op: Op) -> Operand {
        match self.define(None, &mut op) {
            AtHand(value) => value,
            Computed(dst) => {
                self.added.push((self.length - 1, Instr::new(dst, op, self.span)));
                dst.into()
            }
        }
    }

    /// Simplifies an operation. If it is still needed, its result goes to `dst` or a new temp.
    #[inline]
    fn define(&mut self, dst: Option<Temp>, op: &mut Op) -> Found {
        match self.simplified(op) {
            Outcome::Is(value) => return AtHand(value),
            Outcome::Binary(operator, a, b) => {
                if let Some(known) = self.binaries.get(&(operator, a, b), self.block) {
                    return AtHand(known.into());
                }
                let dst = self.or_new(dst);
                self.shapes[dst] =
                    Shape::Binary(self.binaries.insert((operator, a, b), dst, self.block));
                *op = Op::Binary(operator, a, b);
                self.length += 1;
                return Computed(dst);
            }
            Outcome::Becomes(other) => *op = other,
            Outcome::Stays => {}
        }
        self.define_other(dst, op)
    }

    fn define_other(&mut self, dst: Option<Temp>, op: &Op) -> Found {
        let effect = self.effects.of(op);
        let is_repeatable = match op {
            Op::Call(Callee::Runtime(function), _) => function.is_pure(),
            _ => effect.is_repeatable(),
        };
        let dst = if let Op::Load(address) = *op {
            if let Some(known) = self.value_at(address) {
                return AtHand(known);
            }
            let dst = self.or_new(dst);
            self.remember(address, dst.into());
            dst
        } else if is_repeatable {
            let key = (op.clone(), self.versions.of(effect.reads));
            if let Some(known) = self.others.get(&key, self.block) {
                return AtHand(known.into());
            }
            let dst = self.or_new(dst);
            self.shapes[dst] = Shape::Other(self.others.insert(key, dst, self.block));
            dst
        } else {
            let dst = self.or_new(dst);
            self.allocation(dst, op);
            dst
        };
        self.pass(op);
        Computed(dst)
    }

    #[inline]
    fn or_new(&mut self, dst: Option<Temp>) -> Temp {
        dst.unwrap_or_else(|| {
            self.shapes.push(Shape::Unknown);
            self.values.push(self.temps.next_key().into());
            self.temps.push(Kind::Int.into())
        })
    }

    #[inline]
    fn simplified(&mut self, op: &Op) -> Outcome {
        match *op {
            Op::Copy(value) => Outcome::Is(value),
            Op::Binary(op, a, b) => self.binary(op, a, b),
            Op::Select(condition, yes, no) => self.select(condition, yes, no),
            _ => self.string_value(op),
        }
    }

    /// Moves past an operation of the new code.
    fn pass(&mut self, op: &Op) -> Fate {
        if op.may_write() {
            self.versions.write(self.effects.of(op).writes);
        }
        self.accesses.extend(op.address().map(|address| (self.length, address)));
        self.length += 1;
        Fate::Kept
    }

    #[inline]
    fn as_binary(&self, operand: Operand) -> Option<(BinOp, Operand, Operand)> {
        let Shape::Binary(entry) = self.shapes[operand.temp()?] else { return None };
        Some(*self.binaries.key(entry))
    }

    /// The definition of an operand, if that is a choice or a call.
    fn shape(&self, operand: Operand) -> Option<&Op> {
        let Shape::Other(entry) = self.shapes[operand.temp()?] else { return None };
        Some(&self.others.key(entry).0)
    }
}
