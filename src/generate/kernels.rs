//! Tight loops over arrays: the shapes that an optimiser unrolls, versions and vectorises.
//!
//! A kernel is a closed `let` with arrays of its own, so it uses fixed names, which no other
//! generated code does.

use super::context::{Generator, block, indent, let_in};
use super::integers::{RELATIONS, literal};
use super::types::Ty;

/// The offsets from the counter at which a kernel's loop reads and writes.
#[derive(Default)]
struct Reach {
    least: i64,
    most: i64,
    /// Whether to use any offset but 0.
    shifts: bool,
}

impl Generator {
    /// One loop over up to three arrays, which may be the same array, run for several lengths.
    pub fn vector_kernel(&mut self, _: u32) -> Option<String> {
        self.needs_effects()?;
        let (shortest, longest) = self.pick(&[(0, 16), (17, 40), (17, 70), (17, 70), (64, 150)]);
        let length = self.between(shortest, longest);
        let runs = self.between(1, 4);
        self.buy((length + 4) * (60 + 25 * runs))?;
        let element = self.pick(&[Ty::Int, Ty::Int, Ty::Int, Ty::Byte, Ty::NearByte]);
        let mut reach = Reach { shifts: self.chance(45), ..Reach::default() };
        let count = self.pick(&[1, 1, 1, 2, 3]);
        let body =
            self.several((count, count), "; ", |this| this.lane_statement(element, &mut reach));
        let repeat = match self.between(0, 9) {
            0..6 => format!("for i := low to high - 1 do ({body})"),
            6 | 7 => format!(
                "let var i := low in while i < high do ({body}; i := i + {}) end",
                self.pick(&[1, 1, 1, 2])
            ),
            _ => format!("let var i := high - 1 in while i >= low do ({body}; i := i - 1) end"),
        };
        let kernel = format!(
            "let var s := {} var t := 0 in{}\nend",
            literal(self.constant()),
            indent(&format!("{repeat};\nmix(t); s"))
        );
        let mut declarations = vec![
            "type vector = array of int".to_owned(),
            format!("var n := {}", self.disguise(length)),
        ];
        let mut checks = Vec::new();
        for name in ["u", "v", "w"] {
            let size = if self.risk(12) { "(n + 1) / 2" } else { "n" };
            let fill =
                format!("for i := 0 to {size} - 1 do {name}[i] := {}", self.scatter(element, "i"));
            declarations.push(format!(
                "var {name} := let var {name} := vector[{size}] of 0 in {fill}; {name} end"
            ));
            checks.push(format!("for i := 0 to {size} - 1 do mix({name}[i])"));
        }
        // Its arrays and bounds are then variables instead of parameters.
        let inline = runs == 1;
        if !inline {
            let parameters = "a: vector, b: vector, c: vector, low: int, high: int, x: int";
            declarations.push(format!("function kernel({parameters}): int ={}", indent(&kernel)));
        }
        let calls = self.several((runs, runs), ";\n", |this| {
            let [a, b, c] = this.pick(&[
                ["u", "v", "w"],
                ["u", "v", "w"],
                ["v", "v", "w"],
                ["w", "u", "w"],
                ["u", "u", "u"],
            ]);
            let low = this.pick(&[0, 0, 0, 1, 5]) - reach.least - i64::from(this.risk(10));
            let slack =
                this.pick(&[0, 0, 0, 1, 3, length / 2]) + reach.most - i64::from(this.risk(20));
            let (low, high, x) =
                (this.disguise(low), format!("n - {}", literal(slack)), this.int(0));
            if inline {
let mut names = format!("var a := {a} var b := {b} var c := {c} var low := {low} var high := {high} var x := {x}");
if this.chance(50) {
    return format!("show({})", let_in(&names, &kernel));
}
names += &format!("\nfunction kernel(): int ={}", indent(&kernel));
let_in(&names, "show(kernel()); a := w; low := low + 1; show(kernel())")
} else {
                format!("show(kernel({a}, {b}, {c}, {low}, {high}, {x}))")
            }
        });
        Some(let_in(&declarations.join("\n"), &format!("{calls};\n{}", checks.join(";\n"))))
    }

    /// An element that varies wildly with `index`.
    fn scatter(&mut self, element: Ty, index: &str) -> String {
        let wild =
            format!("({index} + {}) * {}", self.between(1, 9), self.between(1 << 20, 1 << 30));
        match element {
            Ty::Int if !self.portable && self.chance(60) => wild,
            Ty::Int if !self.portable => format!("{wild} / 268435456"),
            _ => format!("mod(({index} + 3) * ({index} + {}), 256)", self.between(5, 99)),
        }
    }

    fn lane(&mut self, array: &str, reach: &mut Reach) -> String {
        let offset =
            if reach.shifts { self.pick(&[0, 0, 0, 1, 1, -1, -1, 2, -3, 4, 7, -8]) } else { 0 };
        (reach.least, reach.most) = (reach.least.min(offset), reach.most.max(offset));
        match offset {
            0 => format!("{array}[i]"),
            1.. => format!("{array}[i + {offset}]"),
            _ => format!("{array}[i - {}]", -offset),
        }
    }

    /// An int computed from the current elements.
    fn lane_value(&mut self, depth: u32, reach: &mut Reach) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            return match self.between(0, 23) {
                0 | 1 => "x".to_owned(),
                2 | 3 => "i".to_owned(),
                4 | 5 => literal(self.constant()),
                // These tie the rounds together, or seem not to change when they may.
                6 => "s".to_owned(),
                7 => format!("{}[{}]", self.pick(&["a", "b"]), self.pick(&["low", "high - 1"])),
                8 => "b[low + high - 1 - i]".to_owned(),
                _ => {
                    let array = self.pick(&["a", "b", "b", "c"]);
                    self.lane(array, reach)
                }
            };
        };
        let (p, q) = (self.lane_value(depth, reach), self.lane_value(0, reach));
        match self.between(0, 9) {
            0..6 => {
                let operator = self.pick(&["+", "+", "-", "*"]);
                self.fit(&format!("{p} {operator} {q}"))
            }
            6 => format!("({p} / {})", literal(self.divisor())),
            7 => format!("({p} {} {q})", self.pick(RELATIONS)),
            _ => format!("(if {p} {} {q} then {p} else {q})", self.pick(RELATIONS)),
        }
    }

    fn lane_statement(&mut self, element: Ty, reach: &mut Reach) -> String {
        let depth = self.pick(&[0, 0, 1, 1, 2]);
        let (value, relation) = (self.lane_value(depth, reach), self.pick(&RELATIONS[2..]));
        let (target, source) = (self.lane("a", reach), self.lane("b", reach));
        let stored = match (element, self.between(0, 3)) {
            (Ty::Int, 0) => "x".to_owned(),
            (_, 1) => source.clone(),
            (Ty::Int, _) => value.clone(),
            (Ty::NearByte, 2) => self.fit(&format!("{source} + 1")),
            (Ty::NearByte, _) => format!("mod({value}, 257)"),
            (_, 2) => format!("mod({value}, 256)"),
            _ => self.pick(&["0", "1", "128", "255"]).to_owned(),
        };
        match self.between(0, 19) {
            0..7 => format!("{target} := {stored}"),
            7 => format!("if {source} {relation} {value} then {target} := {stored}"),
            8..11 => {
                let operator = self.pick(&["+", "+", "+", "-", "* 3 +"]);
                format!("s := {}", self.fit(&format!("s {operator} {value}")))
            }
            11 => format!("if {value} {relation} s then s := {value}"),
            12 => format!("s := (if s {relation} {source} then s else {source})"),
            13 => format!("if {value} {relation} x then s := {}", self.fit("s + 1")),
            14 => format!("if {source} {relation} {value} & i > 9 then (s := i; break)"),
            15 => format!("a[low + mod({source}, high - low)] := {stored}"),
            16 => {
                let sum = self.fit(&format!("s + {source}"));
                format!("s := {sum}; {target} := mod(s, 10); s := s / 10")
            }
            // A second total, which may be fed from the first.
            17 | 18 => {
                let (first, term) = (self.fit(&format!("s + {source}")), self.pick(&["s", &value]));
                format!("s := {first}; t := {}", self.fit(&format!("t + {term}")))
            }
            _ => format!("show({value})"),
        }
    }

    /// Nested loops over square matrices, laid out flat or as rows, which may be shared.
    pub fn matrix_kernel(&mut self, _: u32) -> Option<String> {
        self.needs_effects()?;
        // A side with room for two vectors and a rest is dear, so it goes over the budget.
        let side = if self.chance(15) { self.between(16, 19) } else { self.between(1, 10) };
        self.buy((side * side * (90 + 12 * side)).min(25_000))?;
        let flat = self.chance(50);
        let at = |matrix: &str, row: &str, column: &str| {
            if flat {
                format!("{matrix}[({row}) * n + {column}]")
            } else {
                format!("{matrix}[{row}][{column}]")
            }
        };
        let each = |first: u8, body: &str| {
            format!("for i := {first} to n - 1 do for j := {first} to n - 1 do {body}")
        };
        let (cell, inner) = (at("a", "i", "j"), if self.risk(30) { "n" } else { "n - 1" });
        let product = format!("{} * {}", at("b", "i", "k"), at("c", "k", "j"));
        let work = match self.between(0, 5) {
            0 => {
                let sum = self.fit(&format!("s + {product}"));
                each(
                    0,
                    &format!(
                        "let var s := 0 in for k := 0 to {inner} do s := {sum}; {cell} := s end"
                    ),
                )
            }
            1 => {
                let sum = self.fit(&format!("{cell} + {product}"));
                format!("for k := 0 to {inner} do {}", each(0, &format!("{cell} := {sum}")))
            }
            2 => {
                let path = self.fit(&format!("{} + {}", at("a", "i", "k"), at("b", "k", "j")));
                let relax = format!("if {path} < {cell} then {cell} := {path}");
                format!("for k := 0 to {inner} do {}", each(0, &relax))
            }
            3 => {
                let (up, left) = (at("a", "i - 1", "j"), at("a", "i", "j - 1"));
                let best = format!(
                    "(if {up} > {left} then {up} else {left}) + {}",
                    at("b", "i - 1", "j - 1")
                );
                each(u8::from(!self.risk(20)), &format!("{cell} := {}", self.fit(&best)))
            }
            4 => {
                let around = [("i - 1", "j"), ("i", "j - 1"), ("i", "j + 1"), ("i + 1", "j")];
                let sum = self.fit(&around.map(|(row, column)| at("b", row, column)).join(" + "));
                let last = if self.risk(20) { "n - 1" } else { "n - 2" };
                format!("for i := 1 to n - 2 do for j := 1 to {last} do {cell} := {sum}")
            }
            _ => each(0, &format!("{cell} := {}", at("b", "j", "i"))),
        };
        let fill = each(0, &format!("{cell} := {}", self.scatter(Ty::Int, "i * seed + j")));
        let (matrix, new, rows) = if flat {
            ("int", "matrix[n * n] of 0", String::new())
        } else {
            let from = self.pick(&["0", "0", "n / 2"]);
            (
                "row",
                "matrix[n] of row[n] of 0",
                format!("for i := {from} to n - 1 do a[i] := row[n] of 0; "),
            )
        };
        let declarations = [
            format!("type row = array of int type matrix = array of {matrix}"),
            format!("var n := {}", self.disguise(side)),
            format!("function make(seed: int): matrix = let var a := {new} in {rows}{fill}; a end"),
            format!("function kernel(a: matrix, b: matrix, c: matrix) = {}", block(&work)),
            "var u := make(3) var v := make(7)".to_owned(),
        ];
        let arguments = self.pick(&["u, v, v", "u, v, make(5)", "u, u, v", "u, v, u", "u, u, u"]);
        let check = each(0, &format!("mix({})", at("u", "i", "j")));
        let ragged = if !flat && self.risk(30) {
            format!("{}[n / 2] := row[n - 1] of 1;\n", self.pick(&["u", "v"]))
        } else {
            String::new()
        };
        Some(let_in(&declarations.join("\n"), &format!("{ragged}kernel({arguments});\n{check}")))
    }
}
