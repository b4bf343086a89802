//! Patterns that chance alone would seldom put together, each aimed at one part of a compiler.

use super::context::{Generator, block, let_in};
use super::types::Ty;

impl Generator {
    /// Loads and stores through two names that may or may not be one object: for alias analysis.
    pub fn aliased_accesses(&mut self, _: u32) -> Option<String> {
        self.needs_effects()?;
        let (p, q, record) = (self.fresh("p"), self.fresh("q"), self.any_record());
        let (ty, parts) = if self.chance(50) {
            (Ty::Record(record), vec![format!(".f{}", self.int_field(record))])
        } else {
            (Ty::Array(0), ["[1]", "[1]", "[zero + 1]", "[2]", "[zero]"].map(String::from).to_vec())
        };
        let (first, other) = (self.value(ty, 1), self.value(ty, 0));
        let second = match self.between(0, 3) {
            0 => other,
            1 => format!("if {} then {p} else {other}", self.condition(0)),
            _ => format!("if zero = {} then {p} else {other}", self.pick(&[0, 0, 1])),
        };
        self.scoped(|this| {
            this.declare(&p, ty, true);
            this.declare(&q, ty, true);
            let cell = |this: &mut Self| format!("{}{}", this.pick(&[&p, &q]), this.pick(&parts));
            let (poke, poked) = (this.fresh("f"), cell(this));
            let update = this.fit(&format!("{poked} + n"));
            // Being recursive, it stays a call.
            let procedure = format!(
                "function {poke}(n: int) = if n > 0 then ({poke}(n - 1); {poked} := {update})"
            );
            let accesses = this.several((4, 9), ";\n", |this| {
                this.spend(25);
                match this.between(0, 9) {
                    0..3 => format!("{} := {}", cell(this), this.int(1)),
                    3..7 => format!("mix({})", cell(this)),
                    7 => format!("{poke}(zero + 2)"),
                    8 => format!("for n := 0 to zero + 2 do {} := {update}", cell(this)),
                    _ => this.statement(0),
                }
            });
            let declarations = format!("var {p} := {first}\nvar {q} := {second}\n{procedure}");
            Some(let_in(&declarations, &format!("{accesses};\nmix({})", cell(this))))
        })
    }

    /// More values alive than there are registers, across loops and calls: for the allocator.
    pub fn many_live_values(&mut self, depth: u32) -> Option<String> {
        self.needs_effects()?;
        let count = self.between(7, 22) as usize;
        self.buy(count as i64 * 40)?;
        self.scoped(|this| {
            let mut declarations = Vec::new();
            let mut names = Vec::new();
            for number in 0..count {
                let (name, value) = (this.fresh("v"), this.int(0));
                let value = this.fit(&format!("{value} + zero + {number}"));
                declarations.push(format!("var {name} := {value}"));
                this.declare(&name, Ty::Int, true);
                names.push(name);
            }
            let shuffle = this.several((3, count as i64), "; ", |this| {
                let [a, b, c] = [(); 3].map(|()| this.pick(&names));
                let sum = this.fit(&format!("{b} - {c}"));
                format!("{a} := {}", this.pick(&[b, sum]))
            });
            let work = this.repeated(3, |this| this.statement(depth.min(1)));
            let repeat =
                format!("for i := 0 to zero + 2 do {}", block(&format!("{shuffle};\n{work}")));
            Some(let_in(
                &declarations.join(" "),
                &format!("{repeat};\n{}", this.observe_newest(count)),
            ))
        })
    }

    /// A record that never escapes, or escapes on one path only: for scalar replacement.
    pub fn local_record(&mut self, _: u32) -> Option<String> {
        self.needs_effects()?;
        self.buy(400)?;
        let (sum, difference) = (self.fit("p.x + q.y"), self.fit("p.y - q.x + i"));
        let moved = format!("pair {{x = {sum}, y = {difference}}}");
        let steps = self.several((2, 4), ";\n", |this| match this.between(0, 9) {
            0 => format!("p.x := {}", this.int(1)),
            1 => format!("q.y := {difference}"),
            2 => format!("p := {moved}"),
            3 => format!("let var r := {moved} in p.y := r.x; r.x := i; q.x := r.y end"),
            4 => "let var r := p in p := q; q := r end".to_owned(),
            5 => format!("if {} then q := p", this.condition(0)),
            6 => format!("if i = {} then kept := p", this.between(0, 4)),
            7 => "flip(p)".to_owned(),
            8 => format!("let var r := if i > 1 then p else {moved} in r.x := i end"),
            _ => "mix(p = q)".to_owned(),
        });
        let new = |this: &mut Self| format!("pair {{x = {}, y = {}}}", this.int(0), this.int(0));
        let declarations = [
            "type pair = {x: int, y: int}".to_owned(),
            "function flip(r: pair) = let var x := r.x in r.x := r.y; r.y := x end".to_owned(),
            format!("var p := {} var q := {} var kept: pair := nil", new(self), new(self)),
        ];
        let repeat = format!("for i := 0 to {} do {}", self.disguise(3), block(&steps));
        let check = "mix(p.x); mix(p.y); mix(q.x); mix(q.y); if kept <> nil then mix(kept.x)";
        Some(let_in(&declarations.join("\n"), &format!("{repeat};\n{check}")))
    }

    /// An array that is replaced by a longer one as it fills: for what is known about lengths.
    pub fn growing_stack(&mut self, _: u32) -> Option<String> {
        self.needs_effects()?;
        self.buy(2000)?;
        let full = if self.risk(30) { ">" } else { "=" };
        let copy = "for i := 0 to s.top - 1 do items[i] := s.items[i]";
        let grow = format!(
            "let var items := row[2 * s.room] of 0 in {copy}; s.items := items; s.room := 2 * s.room end"
        );
        let declarations = [
            "type row = array of int type stack = {items: row, top: int, room: int}".to_owned(),
            format!("function grow(s: stack) = {grow}"),
            format!(
                "function push(s: stack, x: int) = (if s.top {full} s.room then grow(s); s.items[s.top] := x; s.top := s.top + 1)"
            ),
            "function pop(s: stack): int = (s.top := s.top - 1; s.items[s.top])".to_owned(),
            "var s := stack {items = row[1] of 0, top = 0, room = 1}".to_owned(),
        ];
        let steps = self.several((1, 4), ";\n", |this| match this.between(0, 4) {
            0 | 1 => format!("push(s, {})", this.int(0)),
            2 if !this.portable => "if s.top > 1 then push(s, pop(s) - pop(s))".to_owned(),
            3 => "if s.top > 0 then s.items[s.top / 2] := s.items[s.top - 1]".to_owned(),
            _ => format!("if s.top >= {} then mix(pop(s))", u8::from(!this.risk(30))),
        });
        let repeat = format!(
            "for i := 1 to {} do {}",
            self.between(2, 9),
            block(&format!("push(s, i);\n{steps}"))
        );
        Some(let_in(
            &declarations.join("\n"),
            &format!("{repeat};\nwhile s.top > 0 do mix(pop(s))"),
        ))
    }

    /// Objects that grow old and then hold the only pointers to new ones: for the write barrier.
    pub fn old_points_to_new(&mut self, _: u32) -> Option<String> {
        self.needs_effects()?;
        self.buy(5000)?;
        let slots = self.between(2, 9);
        // A collector may treat a long array, and a large one, in ways of their own.
        let room = self.pick(&[slots, slots, 100, 1500]);
        // Seldom enough garbage to fill a nursery, which takes time; the stress mode needs none.
        let litter = if !self.portable && self.chance(10) { 300 } else { 2 };
        let node = |next: &str| {
            format!("node {{key = i, name = concat(\"n\", chr(i + 65)), next = {next}}}")
        };
        let (slot, leaf) = (format!("table[mod(i, {slots})]"), node("nil"));
        let stores = [
            format!("{slot} := {}", node(&slot)),
            format!("{slot} := {leaf}"),
            format!("root.next := {}", node("root.next")),
            format!("last.next := {leaf}; last := last.next"),
            format!("root.name := concat(chr(i + 97), {slot}.name)"),
            format!("{slot}.next := (litter(); {leaf})"),
            format!("let var n := {leaf} in litter(); n.next := {leaf}; {slot} := n end"),
            format!("let var n := {leaf} in for j := 0 to mod(i, {slots}) do table[j] := n end"),
            format!("for j := 1 to {} do table[j - 1] := table[j]", slots - 1),
        ];
        let steps = self.several((2, 4), ";\n", |this| this.pick(&stores));
        let declarations = [
            "type node = {key: int, name: string, next: node} type nodes = array of node".to_owned(),
            "var root := node {key = 0, name = \"\", next = nil} var last := root".to_owned(),
            format!("var table := nodes[{room}] of root var junk := table"),
            format!("function litter() = for i := 1 to {litter} do junk := nodes[{}] of nil", self.between(1, 60)),
            "function walk(n: node) = for i := 1 to 8 do if n <> nil then (mix(n.key); spell(n.name); n := n.next)".to_owned(),
        ];
        let repeat = format!(
            "for i := 0 to {} do {}",
            self.between(3, 12),
            block(&format!("{steps};\nlitter()"))
        );
        let check = format!(
            "walk(root); for i := 0 to {} do walk(table[i]); mix(junk[0] = nil)",
            slots - 1
        );
        Some(let_in(&declarations.join("\n"), &format!("{repeat};\n{check}")))
    }

    /// A loop over the bytes of a string: for one-byte strings, which need no allocation.
    pub fn string_scan(&mut self, _: u32) -> Option<String> {
        self.affords(1500).then_some(())?;
        let (text, index, byte) = (self.fresh("s"), self.fresh("i"), self.fresh("c"));
        let (string, end) = (self.value(Ty::String, 2), if self.risk(25) { "" } else { " - 1" });
        let body = self.repeated(20, |this| {
            this.declare(&byte, Ty::String, false);
            this.rights.may_break = true;
            let tests = [
                format!("{byte} = \"a\" | {byte} = \"\\n\""),
                format!("{byte} >= \"a\" & {byte} <= \"z\""),
                format!("ord({byte}) > {}", this.pick(&[47, 97, 127])),
                format!("{byte} < {}", this.string_literal()),
                format!("chr(ord({byte})) = substring({text}, 0, 1)"),
            ];
            format!("if {} then {} else {}", this.pick(&tests), this.body(0), this.statement(0))
        });
        let body = let_in(&format!("var {byte} := substring({text}, {index}, 1)"), &body);
        Some(let_in(
            &format!("var {text} := {string}"),
            &format!("for {index} := 0 to size({text}){end} do {body}"),
        ))
    }
}
