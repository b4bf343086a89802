//! The functions that every program starts with.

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
