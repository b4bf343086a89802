//! Constant folding, copy propagation, value numbering and load forwarding, in one walk of the
//! dominator tree (sections 17.3 and 19.3). Each feeds the others, so they go together.
//!
//! Also drops a check or branch whose very condition was tested on the way there.

mod algebra;
mod available;
mod conditions;
mod strings;
mod versions;

use smallvec::SmallVec;

use self::available::Available;
use self::versions::Versions;
use crate::ir::{BinOp, Callee, Globals, Kind, Runtime, Temp, Temps};
use crate::opt::Context;
use crate::opt::analysis::{Effects, Flow};
use crate::source::Span;
use crate::tac::{Address, Block, Exit, ExitKind, Function, Instr, Op, Operand, Table};

/// How many instructions back a store looks for its neighbours.
const NEIGHBOURHOOD: usize = 12;

pub fn run(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    let flow = Flow::new(function);
    let size = function.size();
    let mut simplifier = Simplifier {
        globals,
        effects: &context.effects,
        flow: &flow,
        versions: Versions::new(function, &flow, &context.effects),
        values: function.temps.keys().map(Operand::Temp).collect(),
        shapes: function.per_temp(None),
        available: Available::new(&flow.dominators, function.temps.len(), size),
        temps: std::mem::take(&mut function.temps),
        out: Vec::new(),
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
    /// Each temp's definition, as an entry of `available`.
    shapes: Table<Temp, Option<u32>>,
    available: Available<'a>,
    /// The new code of the current block.
    out: Vec<Instr>,
    block: Block,
    span: Span,
}

/// What an operation comes to.
enum Outcome {
    Is(Operand),
    Needs(Op),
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
        let mut old = std::mem::take(&mut data.instrs);
        let goes_on = old.drain(..).all(|instr| self.instr(instr));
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
        old.append(&mut self.out);
        data.instrs = old;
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

    /// Says whether control can pass the instruction.
    fn instr(&mut self, Instr { dst, mut op, span, .. }: Instr) -> bool {
        self.span = span;
        let mut has_vectors = dst.expand().is_some_and(|dst| self.temps[dst].kind == Kind::Vector);
        op.operands_mut(|operand| {
            *operand = self.current(*operand);
            has_vectors |= operand.temp().is_some_and(|temp| self.temps[temp].kind == Kind::Vector);
        });
        match op {
            _ if has_vectors => self.emit(dst.expand(), op),
            Op::Check(fault, condition) => match self.condition(condition) {
                Ok(condition) => {
                    // A message shows the operands as the program wrote them.
                    self.emit(
                        None,
                        if fault.operands() > 0 { op } else { Op::Check(fault, condition) },
                    );
                    self.learn(condition);
                }
                Err(true) => {}
                Err(false) => {
                    self.emit(None, op);
                    return false;
                }
            },
            Op::Store(address, value) => {
                if self.lookup(&Op::Load(address)) != Some(value) {
                    self.store(address, value);
                }
            }
            _ => match dst.expand() {
                Some(dst) => self.values[dst] = self.value_as(Some(dst), op),
                None => self.effect(op).into_iter().for_each(|op| self.emit(None, op)),
            },
        }
        true
    }

    /// A store spares the elements next to it, whose values were just in hand.
    fn store(&mut self, address: Address, value: Operand) {
        let position = |index: Operand| match (index, self.as_binary(index)) {
            (Operand::Const(offset), _) => (Operand::Const(0), offset),
            (_, Some((BinOp::Plus, base, Operand::Const(offset)))) => (base, offset),
            _ => (index, 0),
        };
        let (origin, offset) = position(address.index);
        let recent =
            self.out.iter().rev().take(NEIGHBOURHOOD).filter_map(|instr| instr.op.address());
        let neighbours = recent.filter(|&other| {
            let (start, distance) = position(other.index);
            other == Address { index: other.index, ..address }
                && start == origin
                && distance != offset
        });
        let spared: SmallVec<[_; 4]> =
            neighbours.filter_map(|at| Some((at, self.lookup(&Op::Load(at))?))).collect();
        self.emit(None, Op::Store(address, value));
        spared
            .into_iter()
            .chain([(address, value)])
            .for_each(|(at, value)| self.remember(Op::Load(at), value));
    }

    /// Simplifies an operation on ints, and gives its result.
    fn value(&mut self, op: Op) -> Operand {
        self.value_as(None, op)
    }

    fn value_as(&mut self, dst: Option<Temp>, op: Op) -> Operand {
        let op = match self.simplified(op) {
            Outcome::Is(value) => return value,
            Outcome::Needs(op) => op,
        };
        let (is_repeatable, version) = match op {
            Op::Binary(..) | Op::Select(..) => (true, 0),
            Op::Call(Callee::Runtime(function), _) => (function.is_pure(), 0),
            _ => (self.effects.of(&op).is_repeatable(), self.version(&op)),
        };
        if is_repeatable && let Some(value) = self.available.get(&op, version, self.block) {
            return value;
        }
        let dst = dst.unwrap_or_else(|| {
            self.shapes.push(None);
            self.available.add_temp();
            self.values.push(self.temps.next_key().into());
            self.temps.push(Kind::Int.into())
        });
        if is_repeatable {
            self.shapes[dst] =
                Some(self.available.insert(op.clone(), version, dst.into(), self.block));
        }
        match op {
            Op::New(record, ref values) => {
                for (&(place, offset), &value) in
                    self.globals.records[record].fields.iter().zip(values)
                {
                    self.remember(Op::Load(Address::field(dst.into(), offset, place)), value);
                }
            }
            Op::Call(Callee::Runtime(Runtime::NewArray(_)), ref args) => {
                self.remember(Op::Load(Address::length(dst.into())), args[0]);
            }
            _ => {}
        }
        self.emit(Some(dst), op);
        dst.into()
    }

    fn simplified(&mut self, op: Op) -> Outcome {
        match op {
            Op::Copy(value) => Outcome::Is(value),
            Op::Binary(op, a, b) => self.binary(op, a, b),
            Op::Select(condition, yes, no) => self.select(condition, yes, no),
            _ => self.string_value(op),
        }
    }

    fn emit(&mut self, dst: Option<Temp>, op: Op) {
        if op.may_write() {
            self.versions.write(self.effects.of(&op).writes);
        }
        self.out.push(Instr { dst: dst.into(), ..Instr::effect(op, self.span) });
    }

    fn shape(&self, operand: Operand) -> Option<&Op> {
        Some(self.available.op(self.shapes[operand.temp()?]?))
    }

    /// The version of the memory that an operation reads.
    fn version(&self, op: &Op) -> u32 {
        self.versions.of(self.effects.of(op).reads)
    }

    fn lookup(&self, op: &Op) -> Option<Operand> {
        self.available.get(op, self.version(op), self.block)
    }

    fn remember(&mut self, op: Op, value: Operand) {
        let version = self.version(&op);
        self.available.insert(op, version, value, self.block);
    }
}
