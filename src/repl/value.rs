//! Writes values as a Tiger program would, cutting short what is long, deep or cyclic.

use crate::jit::{Contents, Object, Value};
use crate::semant::{Analysis, Type, TypeId};
use crate::syntax::quote;

const MOST_VALUES: usize = 200;
const MOST_ELEMENTS: usize = 30;
const MOST_DEPTH: usize = 12;
const MOST_BYTES: usize = 400;

pub fn show(value: Value, ty: TypeId, analysis: &Analysis) -> String {
    let mut printer = Printer { analysis, out: String::new(), path: Vec::new(), left: MOST_VALUES };
    printer.value(value, ty);
    printer.out
}

struct Printer<'a, 'heap> {
    analysis: &'a Analysis<'a>,
    out: String,
    /// The records and arrays around the value being written.
    path: Vec<Object<'heap>>,
    /// How many more values may be written.
    left: usize,
}

impl<'heap> Printer<'_, 'heap> {
    fn value(&mut self, value: Value<'heap>, ty: TypeId) {
        self.left = self.left.saturating_sub(1);
        match value {
            Value::Int(int) => self.out += &int.to_string(),
            Value::Pointer(None) => self.out += "nil",
            Value::Pointer(Some(string)) if ty == TypeId::STRING => {
                self.string(string.contents().bytes)
            }
            Value::Pointer(Some(object)) if self.path.contains(&object) => self.out += "<cycle>",
            Value::Pointer(Some(object)) => {
                self.path.push(object);
                match self.analysis.ty(ty) {
                    Type::Record { name, fields } => self.record(name, fields, object.contents()),
                    Type::Array { name, element } => self.array(name, *element, object.contents()),
                    other => unreachable!("no object has the type {}", other.name()),
                }
                self.path.pop();
            }
        }
    }

    fn string(&mut self, bytes: &[u8]) {
        self.out += &quote(&bytes[..bytes.len().min(MOST_BYTES)]);
        if bytes.len() > MOST_BYTES {
            self.out += &format!("... ({} bytes)", bytes.len());
        }
    }

    fn record(&mut self, name: &str, fields: &[(&str, TypeId)], contents: Contents<'heap>) {
        let (mut ints, mut pointers) = split(contents);
        let fields = fields.iter().map(|&(name, ty)| {
            let value = if ty == TypeId::INT { ints.next() } else { pointers.next() };
            (Some(name), value.expect("a record has all its fields"), ty)
        });
        self.out += &format!("{name}{{");
        self.list(fields, usize::MAX);
        self.out += "}";
    }

    fn array(&mut self, name: &str, ty: TypeId, contents: Contents<'heap>) {
        let length = contents.ints.len() + contents.pointers.len();
        let (ints, pointers) = split(contents);
        let elements = ints.chain(pointers);
        self.out += &format!("{name}[{length}] of ");
        match elements.clone().next() {
            Some(first) if self.has_room() && elements.clone().all(|other| other == first) => {
                self.value(first, ty);
            }
            _ => {
                self.out += "[";
                self.list(elements.map(|element| (None, element, ty)), MOST_ELEMENTS);
                self.out += "]";
            }
        }
    }

    fn list<'name>(
        &mut self,
        items: impl Iterator<Item = (Option<&'name str>, Value<'heap>, TypeId)>,
        most: usize,
    ) {
        for (position, (name, value, ty)) in items.enumerate() {
            self.out += if position > 0 { ", " } else { "" };
            if position == most || !self.has_room() {
                return self.out += "...";
            }
            self.out.extend(name.into_iter().flat_map(|name| [name, " = "]));
            self.value(value, ty);
        }
    }

    fn has_room(&self) -> bool {
        self.left > 0 && self.path.len() <= MOST_DEPTH
    }
}

fn split(
    Contents { ints, pointers, .. }: Contents,
) -> (impl Iterator<Item = Value> + Clone, impl Iterator<Item = Value> + Clone) {
    (ints.iter().copied().map(Value::Int), pointers.iter().copied().map(Value::Pointer))
}
