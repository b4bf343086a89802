//! The types of a generated program, and the functions that add a value of each to the checksum.

use super::context::Generator;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ty {
    Int,
    /// An int from 0 to 255, for arrays that an optimiser could make narrower.
    Byte,
    /// Now and then just outside that range, for arrays that it must leave alone.
    NearByte,
    String,
    Record(usize),
    Array(usize),
}

impl Ty {
    pub fn is_int(self) -> bool {
        matches!(self, Self::Int | Self::Byte | Self::NearByte)
    }

    pub fn name(self) -> String {
        match self {
            Self::Int | Self::Byte | Self::NearByte => "int".to_owned(),
            Self::String => "string".to_owned(),
            Self::Record(record) => format!("record{record}"),
            Self::Array(array) => format!("array{array}"),
        }
    }

    /// The function that adds a whole value of this type to the checksum.
    pub fn digest(self) -> String {
        match self {
            Self::Int | Self::Byte | Self::NearByte => "mix".to_owned(),
            Self::String => "spell".to_owned(),
            Self::Record(_) | Self::Array(_) => format!("mix_{}", self.name()),
        }
    }
}

#[derive(Clone, Copy)]
pub struct ArrayType {
    pub element: Ty,
    /// No array of the type is shorter. The variable `lengthN` holds it.
    pub length: i64,
}

#[derive(Default)]
pub struct Types {
    /// The types of each record's fields `f0`, `f1` and so on. A last field, `next`, has the
    /// record's own type.
    pub records: Vec<Vec<Ty>>,
    /// The first is an array of `Int`.
    pub arrays: Vec<ArrayType>,
}

impl Types {
    /// What it costs to visit all of a value.
    pub fn weight(&self, ty: Ty) -> i64 {
        match ty {
            Ty::Int | Ty::Byte | Ty::NearByte => 12,
            Ty::String => 120,
            Ty::Record(record) => self.records[record].iter().map(|&f| 2 * self.weight(f)).sum(),
            Ty::Array(array) => self.arrays[array].length * self.weight(self.arrays[array].element),
        }
    }

    /// Whether a value of type `ty` is, or has somewhere in it, a `wanted`.
    pub fn holds(&self, ty: Ty, wanted: Ty) -> bool {
        ty == wanted
            || match ty {
                Ty::Record(record) => self.records[record].iter().any(|&f| self.holds(f, wanted)),
                Ty::Array(array) => self.holds(self.arrays[array].element, wanted),
                _ => false,
            }
    }
}

impl Generator {
    pub fn declare_types(&mut self, is_brief: bool) -> String {
        let length = self.between(4, 24);
        let mut types = vec![self.array_type(Ty::Int, length), self.record_type()];
        for _ in 0..if is_brief { 0 } else { self.between(1, 4) } {
            let element = match self.between(0, 5) {
                0 => self.pick(&[Ty::Byte, Ty::NearByte]),
                1 | 2 => {
                    types.push(self.record_type());
                    continue;
                }
                _ => self.light_type(),
            };
            let length = self.between(1, if element.is_int() { 40 } else { 6 });
            types.push(self.array_type(element, length));
        }
        let (mut group, helpers): (Vec<String>, Vec<String>) = types.into_iter().unzip();
        // The types form one recursive group, so any order will do.
        if self.chance(50) {
            group.reverse();
        }
        [group, helpers].concat().join("\n")
    }

    /// The declaration of a new array type, and of its helpers.
    fn array_type(&mut self, element: Ty, length: i64) -> (String, String) {
        let number = self.types.arrays.len();
        self.types.arrays.push(ArrayType { element, length });
        let (name, length) = (Ty::Array(number).name(), self.disguise(length));
        let visit = format!("for i := 0 to length{number} - 1 do {}(a[i])", element.digest());
        (
            format!("type {name} = array of {}", element.name()),
            format!("var length{number} := {length}\nfunction mix_{name}(a: {name}) = {visit}"),
        )
    }

    fn record_type(&mut self) -> (String, String) {
        let name = Ty::Record(self.types.records.len()).name();
        let mut fields: Vec<Ty> = (0..self.between(0, 4)).map(|_| self.light_type()).collect();
        let place = self.between(0, fields.len() as i64);
        fields.insert(place as usize, Ty::Int);
        let (mut declared, mut visit) = (String::new(), String::new());
        for (number, field) in fields.iter().enumerate() {
            declared += &format!("f{number}: {}, ", field.name());
            visit += &format!("{}(r.f{number}); ", field.digest());
        }
        self.types.records.push(fields);
        let walk = format!("for i := 1 to 2 do ({visit}r := r.next; if r = nil then break)");
        (
            format!("type {name} = {{{declared}next: link_{name}}} type link_{name} = {name}"),
            format!("function mix_{name}(r: {name}) = {walk}"),
        )
    }

    /// A type for a variable, a parameter or a result.
    pub fn any_type(&mut self) -> Ty {
        match self.between(0, 9) {
            0..5 => Ty::Int,
            5 => Ty::String,
            _ => self.object_type(),
        }
    }

    pub fn object_type(&mut self) -> Ty {
        let records = (0..self.types.records.len()).map(Ty::Record);
        let all: Vec<Ty> = records.chain((0..self.types.arrays.len()).map(Ty::Array)).collect();
        self.pick(&all)
    }

    pub fn any_record(&mut self) -> usize {
        self.between(0, self.types.records.len() as i64 - 1) as usize
    }

    /// A type small enough to be part of another.
    fn light_type(&mut self) -> Ty {
        let ty = self.any_type();
        if self.types.weight(ty) <= 400 { ty } else { Ty::Int }
    }
}
