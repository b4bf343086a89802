//! An imperative symbol table with an undo stack (section 5.1).

use cranelift_entity::SecondaryMap;

use crate::syntax::ast::{Name, Symbol};

pub struct Env<'a, T> {
    /// Every binding in scope, hidden ones too, oldest first.
    bindings: Vec<Binding<'a, T>>,
    /// The position of each symbol's newest binding.
    newest: SecondaryMap<Symbol, Option<u32>>,
}

pub struct Binding<'a, T> {
    pub name: Name<'a>,
    pub meaning: T,
    hides: Option<u32>,
}

/// A moment in the life of an [`Env`].
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl<'a, T> Env<'a, T> {
    pub fn new() -> Self {
        Self { bindings: Vec::new(), newest: SecondaryMap::new() }
    }

    pub fn enter(&mut self, name: Name<'a>, meaning: T) {
        let hides = self.newest[name.symbol()].replace(self.bindings.len() as u32);
        self.bindings.push(Binding { name, meaning, hides });
    }

    pub fn look(&self, symbol: Symbol) -> Option<&Binding<'a, T>> {
        self.newest[symbol].map(|position| &self.bindings[position as usize])
    }

    pub fn begin_scope(&self) -> Mark {
        Mark(self.bindings.len())
    }

    pub fn end_scope(&mut self, mark: Mark) {
        for binding in self.bindings.drain(mark.0..).rev() {
            self.newest[binding.name.symbol()] = binding.hides;
        }
    }

    /// If `symbol` was bound since `mark`, how many bindings were made in between.
    pub fn position_since(&self, mark: Mark, symbol: Symbol) -> Option<usize> {
        (self.newest[symbol]? as usize).checked_sub(mark.0)
    }

    /// Changes the meaning of the binding at `position` since `mark`.
    pub fn redefine(&mut self, mark: Mark, position: usize, meaning: T) {
        self.bindings[mark.0 + position].meaning = meaning;
    }

    /// The bindings that no other hides, newest first.
    pub fn visible(&self) -> impl Iterator<Item = &Binding<'a, T>> {
        let bindings = self.bindings.iter().enumerate().rev();
        bindings
            .filter(|&(position, binding)| {
                self.newest[binding.name.symbol()] == Some(position as u32)
            })
            .map(|(_, binding)| binding)
    }
}
