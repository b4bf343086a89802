//! What each register, slot and temp holds at one point, as symbolic values.
//!
//! A state is kept in pages that its copies share, so a block pays only for the names that it
//! changes, however many are live.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::codegen::{Location, Reg};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Before,
    After,
}

pub type Name = (Side, Reg);

/// Two names in one state hold the same thing exactly when they have the same value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Value {
    Constant(u32),
    Computed(u32),
}

/// A source of values that are not equal to any other.
#[derive(Default)]
pub struct Values(u32);

impl Values {
    pub fn fresh(&mut self) -> Value {
        self.0 += 1;
        Value::Computed(self.0)
    }
}

const PAGE: usize = 64;
type Page = [Option<Value>; PAGE];
type PageId = (Side, std::mem::Discriminant<Location>, u32);

/// A name with no value holds nothing of use.
#[derive(Clone, Default)]
pub struct State(FxHashMap<PageId, Rc<Page>>);

fn address((side, reg): Name) -> (PageId, usize) {
    let number = match reg.location() {
        Location::Machine(number) => number.into(),
        Location::Temp(temp) => temp.as_u32(),
        Location::Slot(slot) => slot.as_u32(),
    };
    ((side, std::mem::discriminant(&reg.location()), number / PAGE as u32), number as usize % PAGE)
}

impl State {
    pub fn get(&self, name: Name) -> Option<Value> {
        let (id, index) = address(name);
        self.0.get(&id)?[index]
    }

    pub fn set(&mut self, name: Name, value: Option<Value>) {
        if self.get(name) == value {
            return;
        }
        let (id, index) = address(name);
        let page = Rc::make_mut(self.0.entry(id).or_insert_with(|| Rc::new([None; PAGE])));
        page[index] = value;
        if value.is_none() && page.iter().all(Option::is_none) {
            self.0.remove(&id);
        }
    }

    /// Keeps only what `other` agrees with: names stay equal if they are equal in both.
    pub fn meet(&mut self, other: &Self, values: &mut Values) {
        let mut merged = FxHashMap::default();
        self.0.retain(|id, page| {
            let Some(theirs) = other.0.get(id) else { return false };
            if Rc::ptr_eq(page, theirs) {
                return true;
            }
            for (ours, &theirs) in Rc::make_mut(page).iter_mut().zip(theirs.iter()) {
                *ours = ours.zip(theirs).map(|pair| match pair {
                    (ours, theirs) if ours == theirs => ours,
                    _ => *merged.entry(pair).or_insert_with(|| values.fresh()),
                });
            }
            page.iter().any(Option::is_some)
        });
    }

    /// How much it knows. A meet that loses anything changes this.
    pub fn measure(&self) -> [usize; 3] {
        let held = || self.0.values().flat_map(|page| page.iter().flatten());
        let constants = held().filter(|value| matches!(value, Value::Constant(_))).count();
        [held().count(), constants, held().collect::<FxHashSet<_>>().len()]
    }
}
