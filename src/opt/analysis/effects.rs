//! What each function and instruction may read, write and show.

use std::ops::BitOrAssign;

use cranelift_entity::EntityRef;

use super::{CallGraph, Flow};
use crate::ir::{Callee, FuncId, Name, Place, Runtime};
use crate::parallel;
use crate::tac::{Address, Block, Function, Instr, LoopId, Op, Operand, Program, Table};

/// Places, a bit for each. In a program that assigns more places than there are bits, some share
/// one, which only loses precision. A place that nothing assigns has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlaceSet(u128);

impl PlaceSet {
    pub const BITS: usize = 128;
    const ALL: Self = Self(u128::MAX);

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn bits(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let bit = (self.0 != 0).then(|| self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(bit)
        })
    }
}

impl BitOrAssign for PlaceSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Effect {
    pub reads: PlaceSet,
    pub writes: PlaceSet,
    /// Does input or output, or exits.
    pub talks: bool,
    pub allocates: bool,
}

impl Effect {
    const ANY: Self =
        Self { reads: PlaceSet::ALL, writes: PlaceSet::ALL, talks: true, allocates: true };

    /// Whether doing it again, on the same memory, would give the same result and nothing more.
    pub fn is_repeatable(self) -> bool {
        self.writes.is_empty() && !self.talks && !self.allocates
    }
}

impl BitOrAssign for Effect {
    fn bitor_assign(&mut self, other: Self) {
        self.reads |= other.reads;
        self.writes |= other.writes;
        self.talks |= other.talks;
        self.allocates |= other.allocates;
    }
}

/// Both tables are empty until the whole program has been looked at.
#[derive(Default)]
pub struct Effects {
    bits: Table<Place, Option<u8>>,
    /// With each function's component in the call graph.
    functions: Table<FuncId, (Effect, Option<FuncId>)>,
}

impl Effects {
    pub fn new(program: &Program, graph: &CallGraph) -> Self {
        let (size, functions) = (program.size(), &program.functions);
        let assigned = parallel::map(size, functions, |function| {
            let place = |instr: &Instr| match instr.op {
                Op::Store(Address { place, .. }, _) | Op::Forget(place) => Some(place),
                _ => None,
            };
            function.instrs().filter_map(place).collect::<Vec<_>>()
        });
        let mut bits: Table<Place, _> = vec![None; program.globals.places.len()].into();
        let mut next = (0..PlaceSet::BITS as u8).cycle();
        for place in assigned.into_iter().flatten() {
            bits[place] = bits[place].or_else(|| next.next());
        }
        let nothing = graph.component.values().map(|&group| (Effect::default(), group)).collect();
        let mut effects = Self { bits, functions: nothing };
        // So far a call has no effect. A caller cannot see the callee's own frames.
        let own = parallel::map(size, functions, |function| {
            let is_seen = |instr: &&Instr| {
                !matches!(
                    instr.op.address(),
                    Some(Address { base: Operand::Name(Name::Frame(_)), .. })
                )
            };
            effects.of_all(function.instrs().filter(is_seen))
        });
        for members in graph.components() {
            let mut total = Effect::default();
            for &id in members {
                total |= own[id.index()];
                graph.callees[id].iter().for_each(|&callee| total |= effects.functions[callee].0);
            }
            members.iter().for_each(|&id| effects.functions[id].0 = total);
        }
        effects
    }

    #[inline]
    pub fn set_of(&self, place: Place) -> PlaceSet {
        let unknown = || (!place.is_immutable()).then_some(place.as_u32() as u8);
        let bit = self.bits.get(place).copied().unwrap_or_else(unknown);
        PlaceSet(bit.map_or(0, |bit| 1 << (bit as usize % PlaceSet::BITS)))
    }

    #[inline]
    pub fn of(&self, op: &Op) -> Effect {
        let none = Effect::default();
        match *op {
            Op::Load(address) => Effect { reads: self.set_of(address.place), ..none },
            Op::Store(Address { place, .. }, _) | Op::Forget(place) => {
                Effect { writes: self.set_of(place), ..none }
            }
            Op::Call(Callee::Runtime(Runtime::Shortest(place)), _) => {
                Effect { reads: self.set_of(place), ..none }
            }
            Op::New(..) => Effect { allocates: true, ..none },
            Op::Call(Callee::Function(id), _) => {
                self.functions.get(id).map_or(Effect::ANY, |f| f.0)
            }
            Op::Call(Callee::Runtime(function), _) => {
                Effect { talks: function.talks(), allocates: function.allocates(), ..none }
            }
            _ => none,
        }
    }

    /// Whether each may call the other.
    pub fn are_mutual(&self, a: FuncId, b: FuncId) -> bool {
        self.functions.get(a).map(|f| f.1) == self.functions.get(b).map(|f| f.1)
    }

    fn of_all<'a>(&self, instrs: impl Iterator<Item = &'a Instr>) -> Effect {
        let mut total = Effect::default();
        let others = instrs.filter(|instr| !matches!(instr.op, Op::Binary(..)));
        others.for_each(|instr| total |= self.of(&instr.op));
        total
    }

    pub fn of_blocks(&self, function: &Function) -> Table<Block, Effect> {
        function.blocks.values().map(|data| self.of_all(data.instrs.iter())).collect()
    }

    pub fn of_loops(blocks: &Table<Block, Effect>, flow: &Flow) -> Table<LoopId, Effect> {
        let mut totals: Table<LoopId, _> = vec![Effect::default(); flow.loops.all.len()].into();
        for (block, &effect) in blocks.iter() {
            flow.loops.around(block).into_iter().for_each(|id| totals[id] |= effect);
        }
        for (id, inner) in flow.loops.all.iter() {
            let effect = totals[id];
            inner.parent.into_iter().for_each(|parent| totals[parent] |= effect);
        }
        totals
    }
}
