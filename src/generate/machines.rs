//! Loops whose control or whose running state an optimiser rewrites: flags, states, derived
//! pointers and the output buffer.

use super::context::{Generator, block, let_in};
use super::integers::{RELATIONS, literal};

impl Generator {
    /// A chain of tests of a state that its arms set: for jump threading and jump tables.
    pub fn state_machine(&mut self, _: u32) -> Option<String> {
        self.needs_effects()?;
        self.affords(1000).then_some(())?;
        let (state, fuel, states) = (self.fresh("k"), self.fresh("i"), self.between(2, 8));
        let next = |this: &mut Self| match this.between(0, 5) {
            0 => format!("{state} + 1"),
            1 => format!("mod({}, {})", this.int(0), states + 1),
            2 => format!("if {} then {} else 0", this.condition(0), this.between(0, states)),
            _ => this.between(0, states).to_string(),
        };
        let chain: String = self.repeated(3, |this| {
            this.declare_counter(&fuel, 1..=12);
            this.rights.may_break = true;
            let arm = |number| {
                let (work, next) = (this.statement(0), next(this));
                format!("if {state} = {number} then ({work}; {state} := {next})\nelse ")
            };
            (0..states).map(arm).collect()
        });
        let last = self.pick(&["break".to_owned(), format!("{state} := 0")]);
        let repeat = format!("for {fuel} := 1 to 12 do {}", block(&(chain + &last)));
        let start = self.disguise(0);
        Some(let_in(&format!("var {state} := {start}"), &format!("{repeat};\nmix({state})")))
    }

    /// A search that ends by setting a flag, as people write who avoid `break`.
    pub fn flagged_search(&mut self, _: u32) -> Option<String> {
        self.needs_effects()?;
        self.affords(600).then_some(())?;
        let (flag, i, rounds) = (self.fresh("k"), self.fresh("i"), self.between(1, 8));
        let (test, work) = self.repeated(rounds, |this| {
            this.declare_counter(&i, 0..=rounds - 1);
            (this.condition(1), this.statement(0))
        });
        let step = self.pick(&[
            format!("if {test} then {flag} := 1 else ({work}; {i} := {i} + 1)"),
            format!("{flag} := {test}; {work}; {i} := {i} + 1"),
            format!("if {test} then {flag} := 1; if {flag} = 0 then {work}; {i} := {i} + 1"),
        ]);
        let (bound, clear) =
            (self.disguise(rounds), [format!("not({flag})"), format!("{flag} = 0")]);
        let mut tests = [format!("{i} < {bound}"), self.pick(&clear)];
        tests.rotate_left(self.between(0, 1) as usize);
        let search = format!("while {} do {}", tests.join(" & "), block(&step));
        let after = format!("if {flag} then mix({i}) else show({i})");
        Some(let_in(&format!("var {flag} := 0 var {i} := 0"), &format!("{search};\n{after}")))
    }

    /// A loop that allocates while it reads an array which nothing else keeps alive. An address
    /// derived from the array, but outside it, would not either.
    pub fn sole_reference(&mut self, _: u32) -> Option<String> {
        self.needs_effects()?;
        self.buy(1500)?;
        let (length, low) = (self.between(3, 12), self.pick(&[0, 1, 9, 500]));
        let (cell, word) = ("cell {key = i, next = list}", "concat(\"w\", chr(65 + mod(i, 26)))");
        let (element, value, read) = self.pick(&[
            ("int", "i * seed", "mix"),
            ("string", word, "spell"),
            ("cell", cell, "mix_cell"),
        ]);
        let index = self.pick(&[format!("i - {low}"), format!("{} - i", low + length - 1)]);
        let litter = self.pick(&[
            format!("list := {cell}"),
            format!("spell({word})"),
            "(make(i); ())".to_owned(),
        ]);
        let declarations = [
            format!("type cell = {{key: int, next: cell}} type row = array of {element}"),
            format!("var list: cell := nil var n := {}", self.disguise(length)),
            "function mix_cell(c: cell) = mix(c.key)".to_owned(),
            format!(
                "function make(seed: int): row = let var i := 0 var a := row[n] of {value} in \
                 for i := 0 to n - 1 do a[i] := {value}; a end"
            ),
            format!(
                "function walk(a: row) = for i := {low} to n + {} do ({litter}; {read}(a[{index}]))",
                literal(low - 1)
            ),
        ];
        let calls = self.pick(&["walk(make(3))", "walk(make(3)); walk(make(zero + 5))"]);
        Some(let_in(
            &declarations.join("\n"),
            &format!("{calls}; if list <> nil then mix(list.key)"),
        ))
    }

    /// Output a byte at a time, among other ways to print, now and then enough to fill a buffer.
    pub fn byte_output(&mut self, _: u32) -> Option<String> {
        self.needs_effects()?;
        let floods = !self.portable && self.affords(20_000) && self.chance(10);
        let rounds = if floods { 1500 } else { self.between(1, 12) };
        self.buy(rounds * 12)?;
        let wide = format!("print(\"{}\")", "-".repeat(if floods { 47 } else { 3 }));
        let steps = self.several((1, 3), "; ", |this| match this.between(0, 4) {
            0 => format!("if i {} {} then show(i)", this.pick(RELATIONS), this.between(0, 9)),
            1 => "print(substring(\"0123456789\", mod(i, 10), 1))".to_owned(),
            2 if this.risk(50) => "print(chr(250 + i))".to_owned(),
            2 => "print(\" \")".to_owned(),
            _ => "print(chr(97 + mod(i, 26)))".to_owned(),
        });
        Some(format!("for i := 1 to {} do ({steps}; {wide})", self.disguise(rounds)))
    }
}
