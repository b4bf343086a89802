//! Records, arrays and strings: their layout, their creation and the checks on access.

use super::Translator;
use crate::ir::{
    BinOp, Callee, ELEMENTS_OFFSET, Fault, Home, Kind, LENGTH_OFFSET, Name, Place, PlaceInfo,
    Record, RecordId, RelOp, Runtime, Width,
};
use crate::semant::{Type, TypeId};
use crate::syntax::ast::{self, ExpKind as Ast};
use crate::tree::{Builder, Exp, Stm};

pub(super) fn length<'t>(sequence: Exp<'t>, at: Builder<'t>) -> Exp<'t> {
    at.field(sequence, LENGTH_OFFSET, Place::LENGTH)
}

impl<'a, 't> Translator<'a, 't> {
    pub(super) fn kind_of(&self, ty: TypeId) -> Option<Kind> {
        match self.analysis.ty(ty) {
            Type::Unit => None,
            Type::Int => Some(Kind::Int),
            _ => Some(Kind::Pointer),
        }
    }

    /// A variable with no value takes the room of an int.
    pub(super) fn width_of(&self, ty: TypeId) -> Width {
        if self.kind_of(ty) == Some(Kind::Pointer) { Width::Pointer } else { Width::Int }
    }

    pub(super) fn literal(&mut self, bytes: &'a [u8]) -> Name {
        match *bytes {
            [] => Name::Char(-1),
            [byte] => Name::Char(byte.into()),
            _ => {
                let strings = &mut self.globals.strings;
                Name::String(
                    *self.literals.entry(bytes).or_insert_with(|| strings.push(bytes.into())),
                )
            }
        }
    }

    /// The `TEMP` or `MEM` that an lvalue stands for, once the statements in `before` have run.
    pub(super) fn lvalue(&mut self, exp: &'a ast::Exp<'a>, before: &mut Vec<Stm<'t>>) -> Exp<'t> {
        let (at, fault) = (self.nodes.at(exp.span), self.nodes.at(exp.fault_span()));
        match exp.kind {
            Ast::Field { record, .. } => {
                let layout = self.record_layout(self.analysis.type_of(record));
                let (place, offset) =
                    self.globals.records[layout].fields[self.analysis.field_of(exp)];
                let record = self.once(record, before);
                if self.checks {
                    before.push(fault.check(Fault::Nil, RelOp::Ne, record, at.constant(0)));
                }
                at.field(record, offset, place)
            }
            Ast::Subscript { array, index } => {
                let place = self.elements(self.analysis.type_of(array));
                let (array, index) = (self.once(array, before), self.once(index, before));
                if self.checks {
                    // Unsigned, so that a negative index fails too.
                    before.push(fault.check(Fault::Index, RelOp::ULt, index, length(array, at)));
                }
                self.element(array, index, place, at)
            }
            _ => self.simple_var(self.analysis.variable_of(exp), at),
        }
    }

    pub(super) fn element(
        &self,
        sequence: Exp<'t>,
        index: Exp<'t>,
        place: Place,
        at: Builder<'t>,
    ) -> Exp<'t> {
        let scaled = at.binop(BinOp::Mul, index, at.constant(self.globals.size_of(place)));
        at.field(at.binop(BinOp::Plus, sequence, scaled), ELEMENTS_OFFSET, place)
    }

    pub(super) fn new_record(
        &mut self,
        exp: &'a ast::Exp<'a>,
        fields: &'a [(ast::Name<'a>, &'a ast::Exp<'a>)],
    ) -> Exp<'t> {
        let layout = self.record_layout(self.analysis.type_of(exp));
        let values: Vec<Exp> = fields.iter().map(|(_, value)| self.value(value)).collect();
        self.nodes.at(exp.span).record(layout, &values)
    }

    pub(super) fn new_array(
        &mut self,
        exp: &'a ast::Exp<'a>,
        size: &'a ast::Exp<'a>,
        init: &'a ast::Exp<'a>,
    ) -> Exp<'t> {
        let (at, fault) = (self.nodes.at(exp.span), self.nodes.at(exp.fault_span()));
        let place = self.elements(self.analysis.type_of(exp));
        let mut before = Vec::new();
        let args = [self.once(size, &mut before), self.once(init, &mut before)];
        before.push(fault.check(Fault::Size, RelOp::Ge, args[0], at.constant(0)));
        at.eseq(&before, at.call(Callee::Runtime(Runtime::NewArray(place)), &args))
    }

    fn elements(&mut self, ty: TypeId) -> Place {
        let Type::Array { name, element } = *self.analysis.ty(ty) else {
            unreachable!("only arrays have elements")
        };
        let (width, places) = (self.width_of(element), &mut self.globals.places);
        *self.arrays.entry(ty).or_insert_with(|| {
            places.push(PlaceInfo { name: format!("{name}[]").into(), home: Home::Element, width })
        })
    }

    /// A 32-bit header, the ints, then the pointers, which the header tells the collector about.
    fn record_layout(&mut self, ty: TypeId) -> RecordId {
        if let Some(&layout) = self.records.get(&ty) {
            return layout;
        }
        let Type::Record { name, fields } = self.analysis.ty(ty) else {
            unreachable!("only records have fields")
        };
        let word = self.globals.word;
        let ints =
            fields.iter().filter(|field| self.width_of(field.1) == Width::Int).count() as i32;
        let data_words = (4 + 4 * ints + word - 1) / word;
        let (mut next_int, mut next_pointer) = (4, data_words * word);
        let mut placed = Vec::new();
        for &(field, ty) in fields {
            let width = self.width_of(ty);
            let next = if width == Width::Int { &mut next_int } else { &mut next_pointer };
            let info =
                PlaceInfo { name: format!("{name}.{field}").into(), home: Home::Field, width };
            placed.push((self.globals.places.push(info), *next));
            *next += width.bytes(word);
        }
        let header = data_words << 4 | (fields.len() as i32 - ints) << 18;
        let record = Record { name: (*name).into(), header, size: next_pointer, fields: placed };
        let layout = self.globals.records.push(record);
        self.records.insert(ty, layout);
        layout
    }
}
