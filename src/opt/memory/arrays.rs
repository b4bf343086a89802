//! Splits an array type into the groups of arrays that the program never mixes (after Steensgaard).
//!
//! Most programs use one `array of int` for everything. Two arrays are in one group if any variable,
//! field, parameter or φ-function can hold both. Each group gets a place of its own, so a store to one
//! leaves the others alone, and each has its own range and width.

use cranelift_entity::{EntityRef, PrimaryMap};
use rustc_hash::FxHashMap;

use crate::ir::{Callee, FuncId, Globals, Home, Kind, Place, Runtime, Temp};
use crate::opt::Context;
use crate::opt::analysis::Slot;
use crate::support::id;
use crate::tac::{ExitKind, Function, Op, Operand, Program, Table};

id!(
    /// Something that holds pointers.
    Holder, "holder"
);

pub fn run(program: &mut Program, context: &mut Context) {
    let mut groups = Groups::default();
    for function in &program.functions {
        groups.first_temp.push(groups.leaders.len());
        function.temps.keys().for_each(|_| _ = groups.fresh());
    }
    program.functions.iter().for_each(|function| groups.connect(function, &program.globals));

    let Program { globals, functions } = program;
    let mut places: FxHashMap<(Place, Holder), Place> = FxHashMap::default();
    let mut splits: FxHashMap<Place, usize> = FxHashMap::default();
    for function in functions {
        let id = function.id;
        for instr in function.instrs_mut() {
            let (place, array) = match &mut instr.op {
                Op::Load(address) | Op::Store(address, _) => {
                    (&mut address.place, address.base.temp())
                }
                Op::Call(Callee::Runtime(Runtime::NewArray(place)), _) => {
                    (place, instr.dst.expand())
                }
                _ => continue,
            };
            let Some(array) = array.filter(|_| is_element(*place, globals)) else { continue };
            let group = groups.leader(groups.of_temp(id, array));
            *place = *places.entry((*place, group)).or_insert_with(|| {
                let count = splits.entry(*place).and_modify(|count| *count += 1).or_insert(1);
                if *count == 1 {
                    return *place;
                }
                let mut info = globals.places[*place].clone();
                info.name = format!("{}{count}", info.name).into();
                let split = globals.places.push(info);
                let range = context.summary.get(Slot::Place(*place));
                range
                    .into_iter()
                    .for_each(|range| context.summary.admit(Slot::Place(split), range));
                split
            });
        }
        function.is_tidy &= places.len() == splits.len();
    }
}

fn is_element(place: Place, globals: &Globals) -> bool {
    globals.places[place].home == Home::Element && place != Place::BYTES
}

/// A union-find forest.
#[derive(Default)]
struct Groups {
    leaders: PrimaryMap<Holder, Holder>,
    /// For a group of arrays of pointers, what holds their elements.
    elements: PrimaryMap<Holder, Option<Holder>>,
    first_temp: Table<FuncId, usize>,
    slots: FxHashMap<Slot, Holder>,
}

impl Groups {
    fn fresh(&mut self) -> Holder {
        self.elements.push(None);
        self.leaders.push(self.leaders.next_key())
    }

    fn of_temp(&self, function: FuncId, temp: Temp) -> Holder {
        Holder::new(self.first_temp[function] + temp.index())
    }

    fn of_slot(&mut self, slot: Slot) -> Holder {
        let known = self.slots.get(&slot).copied();
        let holder = known.unwrap_or_else(|| self.fresh());
        *self.slots.entry(slot).or_insert(holder)
    }

    fn elements_of(&mut self, array: Holder) -> Holder {
        let array = self.leader(array);
        let holder = self.elements[array].unwrap_or_else(|| self.fresh());
        *self.elements[array].insert(holder)
    }

    fn leader(&mut self, mut holder: Holder) -> Holder {
        while self.leaders[holder] != holder {
            self.leaders[holder] = self.leaders[self.leaders[holder]];
            holder = self.leaders[holder];
        }
        holder
    }

    fn unite(&mut self, a: Holder, b: Holder) {
        let mut next = Some((a, b));
        while let Some((a, b)) = next.take() {
            let (a, b) = (self.leader(a), self.leader(b));
            if a != b {
                self.leaders[b] = a;
                next = self.elements[a].zip(self.elements[b]);
                self.elements[a] = self.elements[a].or(self.elements[b]);
            }
        }
    }

    /// Unites the two ends of everything that moves a pointer.
    fn connect(&mut self, function: &Function, globals: &Globals) {
        let id = function.id;
        let first = self.first_temp[id];
        let pointer = |operand: Operand| {
            let temp = operand.temp().filter(|&temp| function.temps[temp].kind == Kind::Pointer)?;
            Some(Holder::new(first + temp.index()))
        };
        let mut pairs = Vec::new();
        let mut through = Vec::new();
        let mut inside = Vec::new();
        let params = function.params.iter().zip(0..);
        through.extend(params.map(|(&param, index)| (Slot::Param(id, index), param.into())));
        for data in function.blocks.values() {
            for instr in &data.instrs {
                let dst = instr.result().map_or(Operand::Const(0), Operand::Temp);
                match instr.op {
                    Op::Copy(value) => pairs.push((dst, value)),
                    Op::Select(_, yes, no) => pairs.extend([(dst, yes), (dst, no)]),
                    Op::Load(at) | Op::Store(at, _) => {
                        let value = if let Op::Store(_, value) = instr.op { value } else { dst };
                        match is_element(at.place, globals) {
                            true => inside.push((at.base, value)),
                            false => through.push((Slot::Place(at.place), value)),
                        }
                    }
                    Op::New(record, ref values) => {
                        let fields = globals.records[record].fields.iter().zip(values);
                        through.extend(fields.map(|(field, &value)| (Slot::Place(field.0), value)));
                    }
                    Op::Call(Callee::Runtime(Runtime::NewArray(_)), ref args) => {
                        inside.push((dst, args[1]))
                    }
                    Op::Call(Callee::Function(callee), ref args) => {
                        through.extend(
                            args.iter()
                                .zip(0..)
                                .map(|(&arg, index)| (Slot::Param(callee, index), arg)),
                        );
                        through.push((Slot::Result(callee), dst));
                    }
                    _ => {}
                }
            }
            for edge in &data.exit.edges {
                let phis = function.blocks[edge.to].phis.iter().map(|&phi| phi.into());
                pairs.extend(phis.zip(edge.args.iter().copied()));
            }
            if let ExitKind::Return(Some(value)) = data.exit.kind {
                through.push((Slot::Result(id), value));
            }
        }
        for (a, b) in pairs.into_iter().filter_map(|(a, b)| pointer(a).zip(pointer(b))) {
            self.unite(a, b);
        }
        for (slot, value) in
            through.into_iter().filter_map(|(slot, value)| Some((slot, pointer(value)?)))
        {
            let slot = self.of_slot(slot);
            self.unite(slot, value);
        }
        for (array, value) in inside.into_iter().filter_map(|(a, b)| pointer(a).zip(pointer(b))) {
            let elements = self.elements_of(array);
            self.unite(elements, value);
        }
    }
}
