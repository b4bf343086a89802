//! The functions that every program starts with.

use super::TypeId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Print,
    Flush,
    Getchar,
    Ord,
    Chr,
    Size,
    Concat,
    Substring,
    Not,
    Exit,
    Printi,
    Printline,
    Printiline,
    Getline,
    PrintErr,
    Strcmp,
    Streq,
}

const INT: TypeId = TypeId::INT;
const STRING: TypeId = TypeId::STRING;
const UNIT: TypeId = TypeId::UNIT;

/// Each name in the library, with its meaning, its parameter types and its result type.
pub(super) const LIBRARY: &[(&str, Builtin, &[TypeId], TypeId)] = &[
    ("print", Builtin::Print, &[STRING], UNIT),
    ("flush", Builtin::Flush, &[], UNIT),
    ("getchar", Builtin::Getchar, &[], STRING),
    ("ord", Builtin::Ord, &[STRING], INT),
    ("chr", Builtin::Chr, &[INT], STRING),
    ("size", Builtin::Size, &[STRING], INT),
    ("concat", Builtin::Concat, &[STRING, STRING], STRING),
    ("substring", Builtin::Substring, &[STRING, INT, INT], STRING),
    ("not", Builtin::Not, &[INT], INT),
    ("exit", Builtin::Exit, &[INT], UNIT),
    ("printi", Builtin::Printi, &[INT], UNIT),
    ("print_int", Builtin::Printi, &[INT], UNIT),
    ("printint", Builtin::Printi, &[INT], UNIT),
    ("printInt", Builtin::Printi, &[INT], UNIT),
    ("printline", Builtin::Printline, &[STRING], UNIT),
    ("printiline", Builtin::Printiline, &[INT], UNIT),
    ("getline", Builtin::Getline, &[], STRING),
    ("print_err", Builtin::PrintErr, &[STRING], UNIT),
    ("strcmp", Builtin::Strcmp, &[STRING, STRING], INT),
    ("streq", Builtin::Streq, &[STRING, STRING], INT),
];
