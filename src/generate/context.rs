//! What the generator knows at a point in the program: the names in scope, what code there may do,
//! and how much of it can still be afforded.

use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use super::Arguments;
use super::types::{Ty, Types};

/// Only this many of the newest names are ever used, so long programs take linear time.
const WINDOW: usize = 48;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Ty,
    pub assignable: bool,
    /// For a counter, the values that it stays within.
    pub range: Option<RangeInclusive<i64>>,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    /// A recursive function has one more parameter before these: a depth of at most this.
    pub depth: Option<i64>,
    pub parameters: Vec<Ty>,
    pub result: Option<Ty>,
    pub pure: bool,
    pub cost: i64,
}

/// What the code being written may do.
#[derive(Clone, Copy, Default)]
pub struct Rights {
    pub may_break: bool,
    /// In pure code, the number of variables from outside it. It assigns none of those, stores
    /// into no object and does no input or output.
    pub pure_above: Option<usize>,
}

/// One way to write something, with its weight. It gets the depth left for its parts, and gives
/// up if it does not fit the place.
pub type Choice = (u32, fn(&mut Generator, u32) -> Option<String>);

pub struct Generator {
    random: Rng,
    seed: u64,
    names: u32,
    pub portable: bool,
    pub reads_input: bool,
    /// Whether code may leave out the guards that keep it from failing.
    pub reckless: bool,
    pub types: Types,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    pub rights: Rights,
    /// How often the code being written runs, at most, for each run of its budget's owner.
    trips: i64,
    budget: i64,
}

impl Generator {
    pub fn new(arguments: &Arguments) -> Self {
        Self {
            random: Rng::with_seed(arguments.seed),
            seed: arguments.seed,
            names: 0,
            portable: arguments.portable,
            reads_input: arguments.read_input,
            reckless: false,
            types: Types::default(),
            variables: Vec::new(),
            functions: Vec::new(),
            rights: Rights::default(),
            trips: 1,
            budget: 0,
        }
    }

    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        self.random.i64(low..=high)
    }

    pub fn chance(&mut self, percent: i64) -> bool {
        self.between(0, 99) < percent
    }

    /// Whether to write something that may fail at run time.
    pub fn risk(&mut self, percent: i64) -> bool {
        self.reckless && self.chance(percent)
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        self.pick_any(items).expect("there is something to pick")
    }

    pub fn pick_any<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        let last = items.len().checked_sub(1)?;
        Some(items[self.between(0, last as i64) as usize].clone())
    }

    /// Picks with a bias towards the end, so that neighbouring code works on the same things.
    pub fn pick_recent<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        let reach = self.pick(&[2, 5, WINDOW]);
        self.pick_any(&items[items.len().saturating_sub(reach)..])
    }

    /// Writes one of `choices`, of which some must always fit.
    ///
    /// Each program favours a few choices heavily, as in Groce and others' swarm testing: many bugs
    /// need the same rare thing several times over.
    pub fn choose(&mut self, choices: &[Choice], depth: u32) -> String {
        let weigh = |(position, &(weight, _)): (usize, &Choice)| {
            let taste = FxBuildHasher.hash_one((self.seed, choices.len() as u32, position as u32));
            i64::from(weight) * [1, 3, 3, 3, 12][Rng::with_seed(taste).u8(..5) as usize]
        };
        let weights: Vec<i64> = choices.iter().enumerate().map(weigh).collect();
        self.spend(3);
        loop {
            let mut ticket = self.between(1, weights.iter().sum());
            let drawn = weights.iter().position(|weight| {
                ticket -= weight;
                ticket <= 0
            });
            if let Some(text) = drawn.and_then(|drawn| choices[drawn].1(self, depth)) {
                return text;
            }
        }
    }

    /// Between `low` and `high` pieces, joined.
    pub fn several(
        &mut self,
        (low, high): (i64, i64),
        separator: &str,
        mut piece: impl FnMut(&mut Self) -> String,
    ) -> String {
        (0..self.between(low, high)).map(|_| piece(self)).collect::<Vec<_>>().join(separator)
    }

    pub fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// The variables that can be named here, oldest first, with their places in `variables`.
    pub fn visible(&self) -> impl Iterator<Item = (usize, &Variable)> {
        self.variables.iter().enumerate().skip(self.variables.len().saturating_sub(WINDOW)).filter(
            |&(place, variable)| {
                self.variables[place + 1..].iter().all(|v| v.name != variable.name)
            },
        )
    }

    /// One of the visible variables that `suits`, given its place in `variables`.
    pub fn find(&mut self, suits: impl Fn(usize, &Variable) -> bool) -> Option<Variable> {
        let places: Vec<usize> =
            self.visible().filter(|&(place, v)| suits(place, v)).map(|(place, _)| place).collect();
        self.pick_recent(&places).map(|place| self.variables[place].clone())
    }

    /// One of the functions that `suits` and that the budget allows a call to.
    pub fn find_function(&mut self, suits: impl Fn(&Function) -> bool) -> Option<Function> {
        let places: Vec<usize> = (self.functions.len().saturating_sub(WINDOW)
            ..self.functions.len())
            .filter(|&place| {
                let function = &self.functions[place];
                suits(function) && (function.pure || !self.is_pure()) && self.affords(function.cost)
            })
            .collect();
        self.pick_recent(&places).map(|place| self.functions[place].clone())
    }

    pub fn declare(&mut self, name: &str, ty: Ty, assignable: bool) {
        self.variables.push(Variable { name: name.to_owned(), ty, assignable, range: None });
    }

    pub fn declare_counter(&mut self, name: &str, range: RangeInclusive<i64>) {
        let name = name.to_owned();
        self.variables.push(Variable { name, ty: Ty::Int, assignable: false, range: Some(range) });
    }

    /// Writes something whose declarations and changes of rights end with it.
    pub fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let (variables, functions, rights) =
            (self.variables.len(), self.functions.len(), self.rights);
        let written = write(self);
        self.variables.truncate(variables);
        self.functions.truncate(functions);
        self.rights = rights;
        written
    }

    pub fn is_pure(&self) -> bool {
        self.rights.pure_above.is_some()
    }

    /// Gives up, as a [`Choice`] does, in pure code.
    pub fn needs_effects(&self) -> Option<()> {
        (!self.is_pure()).then_some(())
    }

    /// Gives up, as a [`Choice`] does, in a portable program.
    pub fn needs_extensions(&self) -> Option<()> {
        (!self.portable).then_some(())
    }

    /// Makes the rest of the current scope pure.
    pub fn forbid_effects(&mut self) {
        self.rights = Rights { may_break: false, pure_above: Some(self.variables.len()) };
    }

    pub fn spend(&mut self, cost: i64) {
        self.budget -= cost * self.trips;
    }

    /// What one run of the code being written may still cost.
    pub fn allowance(&self) -> i64 {
        self.budget.max(0) / self.trips
    }

    pub fn affords(&self, cost: i64) -> bool {
        cost <= self.allowance()
    }

    /// Spends `cost`, or gives up as a [`Choice`] does.
    pub fn buy(&mut self, cost: i64) -> Option<()> {
        self.affords(cost).then(|| self.spend(cost))
    }

    /// Writes something with a budget of its own, and tells what it costs.
    pub fn budgeted<T>(&mut self, budget: i64, write: impl FnOnce(&mut Self) -> T) -> (T, i64) {
        let outer = (self.budget, self.trips);
        (self.budget, self.trips) = (budget, 1);
        let written = write(self);
        let cost = budget - self.budget;
        (self.budget, self.trips) = outer;
        (written, cost)
    }

    /// Writes something that runs up to `times` times.
    pub fn repeated<T>(&mut self, times: i64, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.trips;
        self.trips *= times.max(1);
        let written = self.scoped(write);
        self.trips = outer;
        written
    }
}

/// `text` on lines of its own, one level in.
pub fn indent(text: &str) -> String {
    text.lines().flat_map(|line| ["\n  ", line]).collect()
}

/// A sequence, in parentheses.
pub fn block(body: &str) -> String {
    if body.contains('\n') { format!("({}\n)", indent(body)) } else { format!("({body})") }
}

pub fn let_in(declarations: &str, body: &str) -> String {
    format!("let{}\nin{}\nend", indent(declarations), indent(body))
}
