//! The vocabulary that IR trees and three-address code share: temps, names, operators, places in
//! memory and the runtime's functions.

mod calls;
mod operators;

use std::fmt::{self, Display};

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;

pub use calls::{Callee, Fault, Runtime};
pub use operators::{BinOp, RelOp};

use crate::source::Span;
use crate::support::id;

id!(
    /// A value that would like to live in a register. Each function numbers its own.
    Temp, "t"
);
id!(
    /// A function. The program itself is [`FuncId::MAIN`].
    FuncId, "f"
);
id!(
    /// A frame object. A function starts with its own, and gains those of functions inlined in it.
    FrameId, "fp"
);
id!(
    /// A string literal of two bytes or more.
    StringId, "string"
);
id!(
    /// A record type.
    RecordId, "record"
);
id!(
    /// What a memory access touches: one variable, one field of a record type, or the elements of an
    /// array type. Tiger has no casts, so different places never overlap.
    Place, "place"
);

/// Where a string or an array keeps its length, and where its elements start.
pub const LENGTH_OFFSET: i32 = 4;
pub const ELEMENTS_OFFSET: i32 = 8;

impl Temp {
    pub const FIRST: Self = Self(0);
}

impl FuncId {
    pub const MAIN: Self = Self(0);
}

impl FrameId {
    pub const OWN: Self = Self(0);
}

impl Place {
    /// The length of any string or array.
    pub const LENGTH: Self = Self(0);
    /// The bytes of any string.
    pub const BYTES: Self = Self(1);

    pub fn is_immutable(self) -> bool {
        self == Self::LENGTH || self == Self::BYTES
    }
}

/// What a temp holds. In a 64-bit register, the upper half of an int is always zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    #[default]
    Int,
    Pointer,
    /// [`LANES`] ints.
    Vector,
}

pub const LANES: i32 = 8;

#[derive(Clone, Copy, Debug)]
pub struct TempInfo {
    pub kind: Kind,
    /// The source variable that it stands for, which names it in listings.
    pub variable: PackedOption<Place>,
}

pub type Temps = PrimaryMap<Temp, TempInfo>;

impl From<Kind> for TempInfo {
    fn from(kind: Kind) -> Self {
        Self { kind, variable: None.into() }
    }
}

/// An address that is fixed while a function runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Name {
    String(StringId),
    /// The runtime's only copy of the string of this one byte, or of `""` for -1.
    Char(i32),
    /// A variable in static data.
    Static(Place),
    Frame(FrameId),
}

/// How much memory a place takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Width {
    /// An int from 0 to 255.
    Byte,
    Int,
    Pointer,
}

impl Width {
    pub fn kind(self) -> Kind {
        if self == Self::Pointer { Kind::Pointer } else { Kind::Int }
    }

    pub fn bytes(self, word: i32) -> i32 {
        match self {
            Self::Byte => 1,
            Self::Int => 4,
            Self::Pointer => word,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// A variable or the static link of this function.
    Frame(FuncId),
    Field,
    Element,
}

#[derive(Clone, Debug)]
pub struct PlaceInfo {
    pub name: Box<str>,
    pub home: Home,
    pub width: Width,
}

/// A record's layout, as `runtime/tiger.h` defines it.
#[derive(Clone, Debug)]
pub struct Record {
    pub name: Box<str>,
    pub header: i32,
    pub size: i32,
    /// The place and offset of each field, in declared order.
    pub fields: Vec<(Place, i32)>,
}

#[derive(Clone, Debug)]
pub struct Signature {
    /// Its source name, made unique in the program.
    pub label: String,
    pub span: Span,
    pub result: Option<Kind>,
    /// The function whose frame its first argument points to, if it takes a static link.
    pub parent: Option<FuncId>,
    /// Where its frame keeps that link.
    pub link: Place,
}

/// All that the functions of a program share.
#[derive(Clone, Debug)]
pub struct Globals {
    /// The size of a pointer in bytes: all that the middle of the compiler knows of the target.
    pub word: i32,
    pub signatures: PrimaryMap<FuncId, Signature>,
    pub strings: PrimaryMap<StringId, Box<[u8]>>,
    pub places: PrimaryMap<Place, PlaceInfo>,
    pub records: PrimaryMap<RecordId, Record>,
}

impl Globals {
    pub fn new(word: i32) -> Self {
        let fixed = [("length", Home::Field, Width::Int), ("bytes", Home::Element, Width::Byte)];
        let places = fixed.map(|(name, home, width)| PlaceInfo { name: name.into(), home, width });
        Self {
            word,
            signatures: PrimaryMap::new(),
            strings: PrimaryMap::new(),
            places: places.into_iter().collect(),
            records: PrimaryMap::new(),
        }
    }

    pub fn width(&self, place: Place) -> Width {
        self.places[place].width
    }

    pub fn size_of(&self, place: Place) -> i32 {
        self.width(place).bytes(self.word)
    }

    pub fn show_temp(&self, temps: &Temps, temp: Temp) -> String {
        self.temp_name(temps, temp).to_string()
    }

    pub fn temp_name(&self, temps: &Temps, temp: Temp) -> impl Display {
        let variable = temps[temp].variable.expand();
        fmt::from_fn(move |f| match variable {
            Some(place) => write!(f, "{}.{}", self.places[place].name, temp.as_u32()),
            None => temp.fmt(f),
        })
    }

    pub fn show_name(&self, name: Name) -> String {
        match name {
            Name::String(id) => format!("\"{}\"", self.strings[id].escape_ascii()),
            Name::Char(-1) => "\"\"".into(),
            Name::Char(code) => format!("\"{}\"", (code as u8).escape_ascii()),
            Name::Static(place) => format!("&{}", self.places[place].name),
            Name::Frame(FrameId::OWN) => "fp".into(),
            Name::Frame(frame) => frame.to_string(),
        }
    }

    pub fn show_callee(&self, callee: Callee) -> &str {
        match callee {
            Callee::Function(id) => &self.signatures[id].label,
            Callee::Runtime(function) => function.symbol(self),
        }
    }
}
