//! How LLVM spells types, values, names and alias facts. Nothing here allocates.

use std::fmt::{self, Display, Formatter, Write};

use crate::codegen::State;
use crate::ir::{FrameId, FuncId, Globals, Kind, Name, Place, Temp, Width};

/// LLVM cuts long names short, and the number after the name is what makes it unique.
const LONGEST_NAME: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Void,
    Byte,
    Int,
    Pointer,
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Int => Self::Int,
            Kind::Pointer => Self::Pointer,
            Kind::Vector => unreachable!("LLVM has its own vectoriser"),
        }
    }
}

impl From<Option<Kind>> for Type {
    fn from(result: Option<Kind>) -> Self {
        result.map_or(Self::Void, Self::from)
    }
}

impl From<Width> for Type {
    fn from(width: Width) -> Self {
        if width == Width::Byte { Self::Byte } else { width.kind().into() }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(["void", "i8", "i32", "i8*"][*self as usize])
    }
}

#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Int(i32),
    Nil,
    /// A temp, and the variable that it stands for.
    Temp(Temp, Option<&'a str>),
    /// One of the steps of an operation, which LLVM wants numbered in order.
    Step(u32),
    /// An address as an `i8*`.
    Name(Name, &'a Globals),
    /// A static variable, as a pointer to its own type.
    Static(Place, &'a Globals),
    State(State),
}

fn short(name: &str) -> &str {
    &name[..name.len().min(LONGEST_NAME)]
}

impl Display for Value<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let mut digits = itoa::Buffer::new();
        let parts = match *self {
            Self::Int(value) => [digits.format(value), "", "", ""],
            Self::Nil => ["null", "", "", ""],
            Self::Temp(temp, None) => ["%t", digits.format(temp.as_u32()), "", ""],
            // An element that is kept in a temp has the name of its place, as in `row[]2`.
            Self::Temp(temp, Some(name)) => {
                let identifier = name.split_once('[').map_or(name, |parts| parts.0);
                ["%", short(identifier), ".", digits.format(temp.as_u32())]
            }
            Self::Step(number) => ["%", digits.format(number), "", ""],
            Self::Static(place, globals) => {
                ["@var.", short(&globals.places[place].name), ".", digits.format(place.as_u32())]
            }
            Self::State(field) => {
                let start = "getelementptr (%state, %state* @tiger_state, i32 0, i32 ";
                [start, digits.format(field as u8), ")", ""]
            }
            Self::Name(Name::Char(code), _) => {
                let start = "getelementptr (%chars, %chars* @tiger_chars, i32 0, i32 ";
                [start, digits.format(code + 1), ", i32 0)", ""]
            }
            Self::Name(Name::Frame(FrameId::OWN), _) => ["%fp", "", "", ""],
            Self::Name(Name::Frame(frame), _) => ["%fp", digits.format(frame.as_u32()), "", ""],
            Self::Name(Name::String(id), globals) => {
                let ty = StringType(globals.strings[id].len());
                return write!(f, "bitcast ({ty}* @{id} to i8*)");
            }
            Self::Name(Name::Static(place), globals) => {
                let (ty, variable) =
                    (Type::from(globals.width(place)), Self::Static(place, globals));
                return write!(f, "bitcast ({ty}* {variable} to i8*)");
            }
        };
        parts.iter().take_while(|part| !part.is_empty()).try_for_each(|part| f.write_str(part))
    }
}

/// A function's symbol. The prefix keeps it from passing for one of C's, such as `memset`.
pub(super) fn symbol(id: FuncId, globals: &Globals) -> impl Display {
    let prefix = if id == FuncId::MAIN { "" } else { "tiger." };
    fmt::from_fn(move |f| write!(f, "@{prefix}{}", globals.signatures[id].label))
}

/// The type of a string of this length: a header, the length and the bytes.
pub(super) struct StringType(pub usize);

impl Display for StringType {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{{ i32, i32, [{} x i8] }}", self.0)
    }
}

/// Any bytes, between quotes.
pub(super) fn quoted(bytes: &[u8]) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char('"')?;
        for &byte in bytes {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into())?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_char('"')
    })
}

/// The metadata nodes that `prelude.ll` defines.
pub(super) mod node {
    pub const UNLIKELY: &str = ", !prof !0";
    pub const LIKELY: &str = ", !prof !1";
    pub const LENGTH: &str = ", !range !2, !invariant.load !3";
    pub const TBAA_ROOT: &str = "!4";
    /// On a call that touches only the runtime's variables and buffers.
    pub const STREAMS: &str = ", !tbaa !6";
    pub const STATE: &str = ", !tbaa !8";
    pub const BUFFER: &str = ", !tbaa !10";
    pub const HEADER: &str = ", !tbaa !12";
    /// Each place has two nodes from here on: its type, then its tag.
    pub const FIRST_PLACE: u32 = 13;
}

/// The number of the node that stands for a place's type.
pub(super) fn type_node(place: Place) -> u32 {
    node::FIRST_PLACE + 2 * place.as_u32()
}

/// What an access to this place tells LLVM.
pub(super) fn facts(place: Place) -> impl Display {
    fmt::from_fn(move |f| {
        write!(f, ", !tbaa !{}", type_node(place) + 1)?;
        f.write_str(if place == Place::LENGTH { node::LENGTH } else { "" })
    })
}
