//! Tiger's types. Aliases are resolved away, so two types are the same exactly when their ids are.

use crate::support::id;

id!(
    /// A type. Each record or array declaration makes a new one.
    TypeId, "type"
);

impl TypeId {
    pub const INT: Self = Self(0);
    pub const STRING: Self = Self(1);
    pub const NIL: Self = Self(2);
    pub const UNIT: Self = Self(3);
    pub(super) const ERROR: Self = Self(4);
}

/// The types that no program declares, in the order of their ids.
pub(super) const PREDEFINED: [Type; 5] =
    [Type::Int, Type::String, Type::Nil, Type::Unit, Type::Error];

#[derive(Clone, Debug)]
pub enum Type<'a> {
    Int,
    String,
    Nil,
    /// The type of an expression that has no value.
    Unit,
    Record {
        name: &'a str,
        fields: Vec<(&'a str, TypeId)>,
    },
    Array {
        name: &'a str,
        element: TypeId,
    },
    /// The type of anything already reported. It fits everywhere, so errors do not cascade.
    Error,
}

impl<'a> Type<'a> {
    /// What a program calls this type, or would if it could.
    pub fn name(&self) -> &'a str {
        match *self {
            Self::Int => "int",
            Self::String => "string",
            Self::Nil => "nil",
            Self::Unit => "()",
            Self::Record { name, .. } | Self::Array { name, .. } => name,
            Self::Error => "?",
        }
    }
}
