//! Loops with any statements in them.

use super::context::{Generator, block, let_in};
use super::integers::{GREATEST, LEAST, RELATIONS, literal};
use super::types::Ty;

/// What one round of a loop is taken to cost before its body is written.
const ROUND_COST: i64 = 60;

impl Generator {
    /// How many rounds a loop can afford, up to `wanted`.
    fn rounds(&self, wanted: i64) -> Option<i64> {
        let most = self.allowance() / ROUND_COST;
        (most >= 2).then_some(wanted.min(most))
    }

    /// A `for` or `while` loop over evenly spaced values.
    pub fn counted_loop(&mut self, depth: u32) -> Option<String> {
        let array = self.between(0, self.types.arrays.len() as i64 - 1) as usize;
        let length = self.types.arrays[array].length;
        let stride: i64 = self.pick(&[1, 1, 1, 1, 1, -1, -1, 2, -2, 3, 4, -7]);
        let wanted = match self.between(0, 9) {
            0 => self.between(0, 2),
            1..5 => self.between(2, 9),
            _ => (length - self.between(0, 1)) / stride.abs(),
        };
        let rounds = self.rounds(wanted)?;
        let span = (rounds - 1).max(0) * stride.abs();
        let low = match self.between(0, 11) {
            0 if !self.portable => GREATEST - span - self.between(0, 1),
            1 if !self.portable => LEAST + self.between(0, 1),
            2 => self.between(-9, 9),
            3 => 1,
            _ => 0,
        };
        let (first, counter) = (if stride > 0 { low } else { low + span }, self.fresh("i"));
        let (last, end) = (first + (rounds - 1) * stride, first + rounds * stride);
        // An empty loop at the edge has no bound that says so.
        (LEAST..=GREATEST).contains(&last).then_some(())?;
        let body = self.repeated(rounds, |this| {
            this.declare_counter(&counter, low..=low + span);
            this.rights.may_break = true;
            this.statements(depth)
        });
        let bound = |this: &mut Self, value: i64| match value - length {
            0 => format!("length{array}"),
            -1 => format!("length{array} - 1"),
            _ => this.disguise(value),
        };
        let start = bound(self, first);
        if stride == 1 && self.chance(65) {
            let last = self.inner_bound(first, last).unwrap_or_else(|| bound(self, last));
            return Some(format!("for {counter} := {start} to {last} do {}", block(&body)));
        }
        let (before, up_to) = if stride > 0 { ("<", "<=") } else { (">", ">=") };
        let wraps = !(LEAST..=GREATEST).contains(&end);
        let test = match self.between(0, 4) {
            0 => format!("{counter} <> {}", bound(self, end)),
            _ if wraps => format!("{counter} {} 0", if stride > 0 { ">" } else { "<" }),
            1 => format!("{counter} {before} {}", bound(self, end)),
            2 => format!("{counter} {before} {}", bound(self, last + stride.signum())),
            _ => format!("{counter} {up_to} {}", bound(self, last)),
        };
        let step = if self.chance(85) { literal(stride) } else { self.disguise(stride) };
        let step = format!("{counter} := {counter} + {step}");
        let repeat = match self.between(0, 9) {
            0 => format!(
                "while 1 do {}",
                block(&format!("if not({test}) then break;\n{body};\n{step}"))
            ),
            1 if rounds > 0 => format!(
                "while 1 do {}",
                block(&format!("{body};\n{step};\nif not({test}) then break"))
            ),
            _ => format!("while {test} do {}", block(&format!("{body};\n{step}"))),
        };
        let after = if self.is_pure() || self.chance(50) {
            String::new()
        } else {
            format!(";\nmix({counter})")
        };
        Some(let_in(&format!("var {counter} := {start}"), &(repeat + &after)))
    }

    /// Now and then, an upper bound from `first` to `last` that follows an outer loop's counter.
    fn inner_bound(&mut self, first: i64, last: i64) -> Option<String> {
        (first == 0 && last > 0 && !self.reckless && self.chance(30)).then_some(())?;
        self.counter_below(last + 1)
    }

    /// A loop whose number of rounds depends on data.
    pub fn searching_loop(&mut self, depth: u32) -> Option<String> {
        let length = self.types.arrays[0].length;
        self.rounds(length).filter(|&rounds| rounds == length)?;
        let (array, key, i, j) =
            (self.holder(Ty::Array(0))?, self.int(0), self.fresh("i"), self.fresh("j"));
        let end = self.length(0);
        let body = self.repeated(length, |this| {
            this.declare_counter(&i, 0..=length - 1);
            this.rights.may_break = true;
            this.statement(depth.min(1))
        });
        let (start, test, step) = match self.between(0, 4) {
            0 => (
                "0".to_owned(),
                format!("{i} < {j} & {array}[{i}] <> {key}"),
                format!("{i} := {i} + 1"),
            ),
            1 => (
                format!("{j} - 1"),
                format!("{i} > 0 & {array}[{i} - 1] <= {key}"),
                format!("{i} := {i} - 1"),
            ),
            2 => (
                "1".to_owned(),
                format!("{i} < {j}"),
                format!("{i} := 2 * {i} + ({array}[{i}] > {key})"),
            ),
            3 => (
                "0".to_owned(),
                format!("{i} < {j}"),
                format!(
                    "if {array}[{i}] < {array}[{j} - 1] then {i} := {i} + 1 else {j} := {j} - 1"
                ),
            ),
            _ => {
                let middle = format!("({i} + {j}) / 2");
                let step = format!(
                    "if {array}[{middle}] < {key} then {i} := {middle} + 1 else {j} := {middle}"
                );
                ("0".to_owned(), format!("{i} < {j}"), step)
            }
        };
        let end = if self.risk(25) { end + " + 1" } else { end };
        let mut search = format!("while {test} do {}", block(&format!("{body};\n{step}")));
        if let Some(target) = self.target(Ty::Int, 0) {
            search += &format!(";\n{target} := {i} + {j}");
        }
        Some(let_in(&format!("var {j} := {end}\nvar {i} := {start}"), &search))
    }

    /// A loop that only looks counted: its counter, its bound or its array changes on the way,
    /// perhaps in a call. Each lives in a variable or in a field.
    pub fn irregular_loop(&mut self, _: u32) -> Option<String> {
        self.needs_effects()?;
        let length = self.between(6, 20);
        self.buy(length * 120)?;
        let [i, n, a] =
            ["i", "n", "a"].map(|name| format!("{}{name}", self.pick(&["", "", "state."])));
        let mut changes = vec![
            format!("{n} := {n} - 1"),
            format!("{a} := other"),
            format!("if {i} + 1 < {n} then {i} := {i} + 1"),
            format!("if {n} < {length} then {n} := {n} + 1"),
        ];
        if self.risk(60) {
            changes.push(format!("{i} := {i} + 2"));
            changes.push(format!("if {n} < 30 then {n} := {n} + 1"));
            changes.push(format!("{a} := row[3] of 5"));
        }
        let change = format!(
            "if {i} {} {} then ({})",
            self.pick(RELATIONS),
            self.between(1, 5),
            self.pick(&changes)
        );
        let inline = self.chance(50);
        let (sum, value) = (self.fit(&format!("s + {a}[{i}]")), self.int(0));
        let uses =
            [format!("s := {sum}"), format!("{a}[{i}] := {sum}"), format!("{a}[{i}] := {value}")];
        let steps = [
            self.pick(&uses),
            if inline { &change } else { "change(zero)" }.to_owned(),
            self.pick(&uses),
        ];
        let stride = self.pick(&["1", "1", "1", "stride", "stride", "1 + mod(s, 3)"]);
        let declarations = [
        "type row = array of int type state = {i: int, n: int, a: row}".to_owned(),
        format!("var i := 0 var n := {} var stride := zero + 2 var s := 0", self.disguise(length)),
        "var a := row[n] of 3 var other := row[n] of 4 var state := state {i = i, n = n, a = a}".to_owned(),
        format!("function change(k: int) = if k > 0 then (change(k - 1); mix(k)) else {change}"),
    ];
        let body = block(&format!("{};\n{i} := {i} + {stride}", steps.join(";\n")));
        let check = format!("show(s); mix({i}); for j := 0 to {} do mix({a}[j])", length - 1);
        Some(let_in(&declarations.join("\n"), &format!("while {i} < {n} do {body};\n{check}")))
    }

    /// A few steps along `next` fields, which may form a cycle.
    pub fn list_walk(&mut self, depth: u32) -> Option<String> {
        let (rounds, ty) = (self.rounds(6)?, Ty::Record(self.any_record()));
        let (first, node, count) = (self.value(ty, 1), self.fresh("p"), self.fresh("i"));
        let body = self.repeated(rounds, |this| {
            this.declare(&node, ty, false);
            this.rights.may_break = true;
            this.statements(depth.min(1))
        });
        let guard = if self.risk(30) { String::new() } else { format!("{node} <> nil & ") };
        let body = block(&format!("{body};\n{node} := {node}.next; {count} := {count} + 1"));
        let walk = format!("while {guard}{count} < {rounds} do {body}");
        Some(let_in(&format!("var {node} := {first}\nvar {count} := 0"), &walk))
    }
}
