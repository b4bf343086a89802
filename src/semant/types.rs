//! Tiger's types. Aliases are resolved away, so two types are the same exactly when their ids are.

use crate::support::id;

id!(
    /// A type. Each record or array declaration makes a new one.
    TypeId, "type"
);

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
