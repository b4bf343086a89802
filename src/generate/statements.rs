//! Statements, variable declarations, and the code that adds variables to the checksum.

use super::context::{Choice, Generator, block, let_in};
use super::integers::RELATIONS;
use super::types::Ty;

const SIMPLE: &[Choice] = &[
    (1, |g, _| g.is_pure().then(|| "()".to_owned())),
    (12, |g, depth| {
        let ty = g.any_type();
        Some(format!("{} := {}", g.target(ty, depth)?, g.value(ty, depth)))
    }),
    (8, |g, depth| {
        let (target, operator) = (g.target(Ty::Int, 0)?, g.pick(&["+", "+", "-", "* 3 +"]));
        let update = format!("{target} {operator} {}", g.int(depth));
        Some(format!("{target} := {}", g.fit(&update)))
    }),
    (3, |g, depth| {
        let ty = g.pick(&[Ty::Byte, Ty::NearByte]);
        Some(format!("{} := {}", g.target(ty, depth)?, g.value(ty, depth)))
    }),
    (2, |g, depth| {
        g.needs_effects()?;
        let record = g.any_record();
        Some(format!("{}.next := {}", g.place(Ty::Record(record), depth)?, g.link(record, depth)))
    }),
    (5, |g, depth| {
        g.needs_effects()?;
        g.spend(12);
        Some(format!("mix({})", g.int(depth)))
    }),
    (3, |g, depth| {
        g.needs_effects()?;
        g.buy(60)?;
        Some(match g.between(0, 19) {
            0..10 => format!("show({})", g.int(depth)),
            10 => "flush()".to_owned(),
            11 if !g.portable => format!("printline({})", g.value(Ty::String, depth)),
            _ => format!("print({})", g.value(Ty::String, depth)),
        })
    }),
    (5, |g, depth| {
        let function = g.find_function(|_| true)?;
        Some(g.call_statement(&function, depth))
    }),
    (2, |g, _| g.rights.may_break.then(|| format!("(if {} then break)", g.rare_condition()))),
    (2, |g, _| {
        let (target, value) = (g.target(Ty::Int, 0)?, g.int(0));
        Some(format!("(if {value} {} {target} then {target} := {value})", g.pick(RELATIONS)))
    }),
    (2, |g, _| {
        // In a loop, this makes phi functions that read each other.
        let (ty, spare) = (g.any_type(), g.fresh("t"));
        let (a, b, c) = (g.target(ty, 0)?, g.target(ty, 0)?, g.target(ty, 0)?);
        Some(format!("let var {spare} := {a} in {a} := {b}; {b} := {c}; {c} := {spare} end"))
    }),
    (1, |g, depth| {
        // A value that nobody needs can still fail or have effects.
        Some(format!("({}; ())", g.int(depth)))
    }),
    (1, |g, _| {
        g.needs_effects().filter(|()| g.risk(20))?;
        Some(format!("(if {} then exit({}))", g.rare_condition(), g.int(1)))
    }),
];

const NESTED: &[Choice] = &[
    (14, |g, _| Some(g.statement(0))),
    (3, |g, depth| Some(format!("(if {} then {})", g.condition(1), g.body(depth)))),
    (4, |g, depth| {
        Some(format!("if {} then {} else {}", g.condition(1), g.body(depth), g.body(depth)))
    }),
    (1, |g, depth| Some(g.switch(depth.min(1), |g| g.statement(0)))),
    (1, |g, _| {
        // The second test repeats the first, which what lies between may have made stale.
        let (test, first, between) = (g.condition(0), g.statement(0), g.statement(0));
        let (a, b) = (g.statement(0), g.statement(0));
        Some(block(&format!("if {test} then {first};\n{between};\nif {test} then {a} else {b}")))
    }),
    (5, |g, depth| Some(g.let_block(depth, None))),
    (9, Generator::counted_loop),
    (2, Generator::searching_loop),
    (2, Generator::irregular_loop),
    (1, Generator::list_walk),
    (1, Generator::growing_stack),
    (2, Generator::vector_kernel),
    (1, Generator::matrix_kernel),
    (2, Generator::aliased_accesses),
    (1, Generator::many_live_values),
    (1, Generator::local_record),
    (1, Generator::old_points_to_new),
    (1, Generator::string_scan),
    (1, Generator::state_machine),
    (1, Generator::flagged_search),
    (1, Generator::sole_reference),
    (1, Generator::byte_output),
    (1, Generator::sliding_overlap),
    (1, Generator::invariant_fault),
    (1, Generator::runaway_loop),
    (1, Generator::almost_bytes),
    (1, Generator::self_bounded_loop),
    (1, Generator::stateful_recursion),
];

impl Generator {
    pub fn statement(&mut self, depth: u32) -> String {
        match depth.checked_sub(1) {
            Some(depth) => self.choose(NESTED, depth),
            None => {
                // Operands can hold statements in their turn, so most must be shallow.
                let depth = self.pick(&[0, 0, 1, 1, 1, 2, 2]);
                self.choose(SIMPLE, depth)
            }
        }
    }

    pub fn statements(&mut self, depth: u32) -> String {
        self.several((1, 3), ";\n", |this| this.statement(depth))
    }

    pub fn body(&mut self, depth: u32) -> String {
        block(&self.statements(depth))
    }

    fn rare_condition(&mut self) -> String {
        format!("{} & {}", self.condition(0), self.condition(0))
    }

    /// A name for a variable, which now and then hides another.
    pub fn variable_name(&mut self, may_hide: bool) -> String {
        let hidden = if may_hide && self.chance(15) { self.find(|_, _| true) } else { None };
        hidden.map_or_else(|| self.fresh("v"), |variable| variable.name)
    }

    /// Declares a variable of any type.
    pub fn variable(&mut self, may_hide: bool) -> String {
        let ty = self.any_type();
        let value = match ty {
            Ty::Array(array) if self.chance(60) => self.varied_array(array),
            _ => None,
        };
        let value = value.unwrap_or_else(|| self.value(ty, 1));
        let (name, assignable) = (self.variable_name(may_hide), self.chance(80));
        self.declare(&name, ty, assignable);
        let annotation = if self.chance(25) { format!(": {}", ty.name()) } else { String::new() };
        format!("var {name}{annotation} := {value}")
    }

    /// A new array whose elements differ.
    fn varied_array(&mut self, array: usize) -> Option<String> {
        let array_type = self.types.arrays[array];
        self.affords(array_type.length * 40).then_some(())?;
        let (name, index, new) =
            (self.fresh("a"), self.fresh("i"), self.construct(Ty::Array(array), 0));
        let element = self.repeated(array_type.length, |this| {
            this.declare_counter(&index, 0..=array_type.length - 1);
            if array_type.element != Ty::Int {
                return this.construct(array_type.element, 1);
            }
            let spread = format!("{index} * {} + {}", this.int(0), this.int(0));
            this.fit(&spread)
        });
        let fill = format!("for {index} := 0 to length{array} - 1 do {name}[{index}] := {element}");
        Some(format!("let var {name} := {new} in {fill}; {name} end"))
    }

    /// A `let` that declares variables and functions, uses them, and has a value if `result` says so.
    pub fn let_block(&mut self, depth: u32, result: Option<Ty>) -> String {
        self.scoped(|this| {
            let first = this.variables.len();
            let mut declarations = this.several((1, 3), "\n", |this| this.variable(true));
            let mut body = Vec::new();
            if depth > 0 && this.affords(200) && this.chance(45) {
                declarations = format!("{declarations}\n{}", this.function_group(depth));
                body.push(this.exercise_newest());
            }
            body.push(this.statements(depth));
            body.push(this.observe_newest(this.variables.len() - first));
            body.extend(result.map(|ty| this.value(ty, 2)));
            let_in(&declarations, &body.join(";\n"))
        })
    }

    /// Adds the newest `count` variables to the checksum, as far as the budget goes. Pure code
    /// adds its ints to a variable of its own instead.
    pub fn observe_newest(&mut self, count: usize) -> String {
        let first = self.variables.len().saturating_sub(count);
        let newest = self.visible().filter(|(place, v)| *place >= first && v.range.is_none());
        let newest: Vec<(String, Ty)> = newest.map(|(_, v)| (v.name.clone(), v.ty)).collect();
        let mut calls = Vec::new();
        for (name, ty) in newest {
            if !self.is_pure() {
                if ty == Ty::Int || self.affords(self.types.weight(ty)) {
                    self.spend(self.types.weight(ty));
                    calls.push(format!("{}({name})", ty.digest()));
                }
            } else if let (Ty::Int, Some(sum)) = (ty, self.target(Ty::Int, 0)) {
                calls.push(format!("{sum} := {}", self.fit(&format!("{sum} * 5 + {name}"))));
            }
        }
        if calls.is_empty() { "()".to_owned() } else { calls.join("; ") }
    }
}
