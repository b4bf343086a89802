//! Integer expressions and conditions.
//!
//! In a portable program every int that is stored or passed lies from 0 to 999, and `clip` brings
//! each result back there. Sums of products of three such ints cannot overflow.

use super::context::{Choice, Generator, indent};
use super::types::Ty;

pub const LEAST: i64 = i32::MIN as i64;
pub const GREATEST: i64 = i32::MAX as i64;

pub const RELATIONS: &[&str] = &["=", "<>", "<", "<=", ">", ">="];

const LEAVES: &[Choice] = &[
    (4, |g, _| Some(literal(g.constant()))),
    (1, |g, _| {
        let constant = g.constant();
        Some(format!("(zero + {})", literal(constant)))
    }),
    (14, |g, depth| g.place(Ty::Int, depth)),
    (4, |g, _| {
        let counter = g.find(|_, variable| variable.range.is_some())?;
        let small = counter.range.is_some_and(|range| *range.start() >= 0 && *range.end() < 1000);
        Some(if small { counter.name } else { g.fit(&counter.name) })
    }),
    (2, |g, depth| {
        let ty = g.pick(&[Ty::Byte, Ty::NearByte]);
        g.cell(ty, depth)
    }),
];

const INTS: &[Choice] = &[
    (8, |g, depth| Some(g.choose(LEAVES, depth + 1))),
    (10, |g, depth| {
        let (a, operator, b) = (g.int(depth), g.pick(&["+", "+", "-", "*"]), g.int(depth));
        Some(g.fit(&format!("{a} {operator} {b}")))
    }),
    (4, |g, depth| {
        let (a, b, c) = (g.int(depth), g.int(0), literal(g.constant()));
        let scale = g.pick(&[2, 3, 4, 5, 8, 9, 10, 16]);
        let forms = [
            format!("{a} + {b} * {scale} + {c}"),
            format!("{c} - {a} - {b}"),
            format!("({a} + {c}) * {scale} - {b}"),
            format!("-{a} * {c} + -{b}"),
            format!("{b} + {a} - {b}"),
            format!("{a} * {scale} / {scale}"),
            format!("({a} + {b}) / 2"),
        ];
        let form = g.pick(&forms);
        Some(g.fit(&form))
    }),
    (5, Generator::division),
    (3, Generator::diamond),
    (6, |g, depth| g.compound(Ty::Int, depth)),
    (2, |g, depth| Some(g.condition(depth))),
    (1, |g, depth| {
        // Their values are not just 0 and 1.
        g.needs_extensions()?;
        Some(format!("({} {} {})", g.int(depth), g.pick(&["&", "|"]), g.int(depth)))
    }),
    (1, |g, depth| Some(g.switch(depth, |g| g.int(0)))),
    (2, Generator::of_string),
    (2, Generator::guarded_read),
    (2, |g, depth| {
        // The operand that was read first keeps its old value.
        g.needs_extensions()?;
        let (target, operator) = (g.target(Ty::Int, 0)?, g.pick(&["+", "-", "*", "<"]));
        Some(format!("({target} {operator} ({target} := {}; {}))", g.int(depth), g.int(0)))
    }),
    (2, |g, depth| {
        let function = g.find_function(|f| f.pure && f.result == Some(Ty::Int))?;
        let call = g.call(&function, 0);
        g.spend(function.cost);
        let between = g.int(depth);
        Some(g.fit(&format!("{call} + {between} * {call}")))
    }),
];

const CONDITIONS: &[Choice] = &[
    (10, |g, depth| Some(g.comparison(depth))),
    (5, |g, depth| {
        let mut chain = g.condition(depth.checked_sub(1)?);
        let operators = g.pick(&[["&", "&"], ["|", "|"], ["&", "|"]]);
        for _ in 0..g.between(1, 3) {
            chain += &format!(" {} {}", g.pick(&operators), g.condition(0));
        }
        Some(format!("({chain})"))
    }),
    (1, |g, depth| Some(format!("not({})", g.int(depth)))),
    (1, |g, depth| Some(format!("not({})", g.condition(depth.checked_sub(1)?)))),
    (4, |g, _| {
        // At the very edge of what range analysis knows.
        let counter = g.find(|_, variable| variable.range.is_some())?;
        let (first, last) = counter.range?.into_inner();
        let edge = g.pick(&[first, last, (first + last) / 2]) + g.between(-1, 1);
        Some(format!("({} {} {})", counter.name, g.pick(RELATIONS), literal(edge)))
    }),
    (3, |g, _| {
        // Algebra that holds only until something wraps.
        g.needs_extensions()?;
        let (a, b, k, relation) = (g.int(0), g.int(0), literal(g.constant()), g.pick(RELATIONS));
        let forms = [
            format!("({a} + {k} {relation} {a})"),
            format!("({a} - {b} {relation} 0)"),
            format!("({a} + {k} {relation} {b} + {k})"),
            format!("({a} * 2 {relation} {k})"),
            format!("(-{a} {relation} {k})"),
            format!("({a} >= 0 & {a} + {k} {relation} 0)"),
            format!("({a} <= {b} & {a} {relation} {b} + 1)"),
            format!("({a} >= {k} & {a} <= {b})"),
        ];
        Some(g.pick(&forms))
    }),
    (2, |g, _| {
        let (a, divisor) = (g.int(0), g.pick(&[2, 2, 3, 4, 8]));
        Some(format!(
            "({a} - {a} / {divisor} * {divisor} {} {})",
            g.pick(RELATIONS),
            g.between(0, 1)
        ))
    }),
    (2, |g, depth| {
        let (a, b) = (g.value(Ty::String, depth), g.value(Ty::String, depth));
        Some(format!("({a} {} {b})", g.pick(RELATIONS)))
    }),
    (2, |g, depth| {
        let ty = g.object_type();
        Some(format!("({} {} {})", g.place(ty, depth)?, g.pick(&["=", "<>"]), g.value(ty, depth)))
    }),
    (2, |g, _| {
        // Each test makes the next one safe, so they must not be run together.
        let (index, array) = (g.find(|_, v| v.ty == Ty::Int)?.name, g.holder(Ty::Array(0))?);
        let (length, test) = (g.length(0), format!("{} {}", g.pick(RELATIONS), g.int(0)));
        let forms = [
            format!("({index} >= 0 & {index} < {length} & {array}[{index}] {test})"),
            format!("({index} < 0 | {index} >= {length} | {array}[{index}] {test})"),
            format!("({index} > 0 & 1000 / {index} {test})"),
        ];
        Some(g.pick(&forms))
    }),
    (2, |g, _| {
        let (link, field) = g.next_field()?;
        let (guard, test) = (g.pick(&["<> nil &", "= nil |"]), g.pick(RELATIONS));
        Some(format!("({link} {guard} {field} {test} {})", g.int(0)))
    }),
];

/// Text for `value`, wrapped to 32 bits.
pub fn literal(value: i64) -> String {
    match value as i32 {
        i32::MIN => "(-2147483647 - 1)".to_owned(),
        negative @ ..0 => format!("({negative})"),
        value => value.to_string(),
    }
}

impl Generator {
    pub fn int(&mut self, depth: u32) -> String {
        match depth.checked_sub(1) {
            Some(depth) => self.choose(INTS, depth),
            None => self.choose(LEAVES, 0),
        }
    }

    /// An int that is 0 or 1.
    pub fn condition(&mut self, depth: u32) -> String {
        self.choose(CONDITIONS, depth)
    }

    pub fn comparison(&mut self, depth: u32) -> String {
        format!("({} {} {})", self.int(depth), self.pick(RELATIONS), self.int(depth.min(1)))
    }

    /// Makes arithmetic on a few ints an int like any other.
    pub fn fit(&mut self, arithmetic: &str) -> String {
        if self.portable {
            self.spend(15);
            format!("clip({arithmetic})")
        } else {
            format!("({arithmetic})")
        }
    }

    pub fn constant(&mut self) -> i64 {
        match self.between(0, 9) {
            0..4 => self.between(0, 4),
            4 => self.between(0, 100),
            _ if self.portable => self.between(0, 999),
            5 => self.between(-10, -1),
            6 | 7 => self.pick(&[1, 1, -1]) * (1 << self.between(1, 31)) + self.between(-1, 1),
            8 => self.pick(&[LEAST, LEAST + 1, GREATEST - 1, GREATEST, -1]),
            _ => self.between(LEAST, GREATEST),
        }
    }

    /// Text for `value`, which the compiler may or may not be able to work out.
    pub fn disguise(&mut self, value: i64) -> String {
        if self.chance(50) { literal(value) } else { format!("(zero + {})", literal(value)) }
    }

    /// A variable that is sure to give the same `ty` when it is named again at once.
    pub fn holder(&mut self, ty: Ty) -> Option<String> {
        Some(self.find(|_, variable| variable.ty == ty && variable.range.is_none())?.name)
    }

    pub fn divisor(&mut self) -> i64 {
        let divisor = match self.between(0, 3) {
            0 => 1 << self.between(0, if self.portable { 9 } else { 31 }),
            1 => self.pick(&[3, 5, 6, 7, 10, 100, 641, 1000]),
            _ => self.constant(),
        };
        let sign = if self.portable { 1 } else { self.pick(&[1, 1, 1, -1]) };
        if divisor == 0 { sign } else { divisor * sign }
    }

    fn division(&mut self, depth: u32) -> Option<String> {
        let (a, name) = (self.int(0), self.fresh("d"));
        let divisor = literal(self.divisor());
        Some(match self.between(0, 6) {
            _ if self.risk(10) => format!("({} / {a})", self.int(depth)),
            0 | 1 => format!("({} / {divisor})", self.int(depth)),
            2 => format!("({a} - {a} / {divisor} * {divisor})"),
            3 => format!("({} / (zero + {divisor}))", self.int(depth)),
            4 => {
                let edge = if self.portable { 0 } else { self.between(-2, 1) };
                format!(
                    "(if {a} > {edge} then {a} / {divisor} else {a} - {divisor} * ({a} / {divisor}))"
                )
            }
            _ => {
                let result =
                    self.pick(&[format!("{a} / {name}"), format!("{a} - {a} / {name} * {name}")]);
                let divisor = self.int(depth);
                format!("let var {name} := {divisor} in if {name} = 0 then 7 else {result} end")
            }
        })
    }

    /// A maximum, a minimum, an absolute value, or something that only looks like one.
    fn diamond(&mut self, _: u32) -> Option<String> {
        let (a, b, c, relation) = (self.int(0), self.int(0), self.int(0), self.pick(RELATIONS));
        let forms = [
            format!("if {a} {relation} {b} then {a} else {b}"),
            format!("if {a} {relation} {b} then {b} else {a}"),
            format!("if {a} {relation} {b} then {a} else {c}"),
            format!("if {a} {relation} 0 then -{a} else {a}"),
            format!("if {a} {relation} {b} then {a} - {b} else {b} - {a}"),
            format!("if {a} < {b} then {b} else if {a} > {c} then {c} else {a}"),
        ];
        let form = self.pick(&forms);
        Some(self.fit(&form))
    }

    /// A chain of tests of one int against constants, which may be dense, sparse or repeated.
    pub fn switch(&mut self, depth: u32, mut arm: impl FnMut(&mut Self) -> String) -> String {
        let (name, arms) = (self.fresh("k"), self.between(3, 10));
        let (first, step) = (self.pick(&[0, 0, 1]) * self.constant(), self.pick(&[1, 1, 1, 2, 50]));
        let counter = self.counter_below(arms + 2);
        let choice = counter.unwrap_or_else(|| format!("mod({}, {})", self.int(depth), arms + 2));
        let mut chain = String::new();
        for number in 0..arms {
            let case = if self.chance(85) { number } else { self.between(0, arms) };
            let mut test = format!("{name} = {}", literal(first + case * step));
            if self.chance(10) {
                test += &format!(" | {name} = {}", literal(first + self.between(-1, arms) * step));
            }
            chain += &format!("if {test} then {}\nelse ", arm(self));
        }
        let (first, chain) = (literal(first), indent(&(chain + &arm(self))));
        format!("let var {name} := {first} + ({choice} - 1) * {step} in{chain}\nend")
    }

    fn of_string(&mut self, depth: u32) -> Option<String> {
        let (a, b) = (self.value(Ty::String, depth), self.value(Ty::String, 0));
        let forms = [
            format!("size({a})"),
            format!("size(concat({a}, {b}))"),
            format!("(ord({a}) + 1)"),
            format!("strcmp({a}, {b})"),
            format!("streq({a}, {b})"),
        ];
        Some(self.pick(&forms[..if self.portable { 3 } else { 5 }]))
    }

    /// A `next` field, and an int in the record that it may point to.
    pub fn next_field(&mut self) -> Option<(String, String)> {
        let record = self.any_record();
        let link = self.holder(Ty::Record(record))? + ".next";
        let field = format!("{link}.f{}", self.int_field(record));
        Some((link, field))
    }

    pub fn int_field(&self, record: usize) -> usize {
        self.types.records[record].iter().position(|&ty| ty == Ty::Int).expect("each has an int")
    }

    /// A read that is safe only because of the test before it.
    fn guarded_read(&mut self, depth: u32) -> Option<String> {
        if self.chance(40) {
            let (link, field) = self.next_field()?;
            return Some(format!("(if {link} = nil then {} else {field})", self.int(depth)));
        }
        let (array, name, shift) =
            (self.holder(Ty::Array(0))?, self.fresh("x"), self.between(0, 2));
        let length = self.types.arrays[0].length;
        let index = format!("mod({}, {}) - 3", self.int(depth), length + 5);
        let mut guards =
            vec![format!("{name} >= {}", -shift), format!("{name} + {shift} < {}", self.length(0))];
        if self.risk(30) {
            guards.remove(self.between(0, 1) as usize);
        }
        let read = format!("if {} then {array}[{name} + {shift}] else 1", guards.join(" & "));
        Some(format!("let var {name} := {index} in {read} end"))
    }
}
