//! Code that invites a rewrite which is right only under a condition, and then breaks the condition.
//!
//! Each piece is a closed `let`, like a kernel, and so uses fixed names.

use super::context::{Generator, let_in};
use super::integers::{GREATEST, LEAST, literal};

impl Generator {
    /// One array as both source and target, at every distance up to past a vector's length.
    pub fn sliding_overlap(&mut self, _: u32) -> Option<String> {
        self.needs_effects()?;
        self.buy(15_000)?;
        let [sum, mixed, fixed] =
            ["b[i] + 1", "a[i] - b[i + d]", "b[20 + d] + i"].map(|value| self.fit(value));
        let body = self.pick(&[
            "a[i + d] := b[i]".to_owned(),
            format!("a[i + d] := {sum}"),
            format!("a[i] := {mixed}"),
            "a[i] := i; b[i + d] := 7".to_owned(),
            format!("a[i] := i; c[i] := {mixed}"),
            format!("a[i] := {fixed}"),
        ]);
        let repeat = match self.between(0, 2) {
            0 => format!("let var i := n - 10 in while i >= 9 do ({body}; i := i - 1) end"),
            _ => format!("for i := 9 to n - 10 do ({body})"),
        };
        let length = self.between(36, 45);
        let declarations = [
            format!("type vector = array of int var n := {}", self.disguise(length)),
            "var u := vector[n] of 0 var c := vector[n] of 0".to_owned(),
            format!("function kernel(a: vector, b: vector, d: int) = {repeat}"),
        ];
        let digest = self.fit("s * 3 + u[i] + c[i]");
        let round = format!(
            "for i := 0 to n - 1 do u[i] := i * {}; kernel(u, u, d);\n\
             let var s := 0 in for i := 0 to n - 1 do s := {digest}; mix(s) end",
            self.pick(&[5, 21])
        );
        Some(let_in(&declarations.join("\n"), &format!("for d := -9 to zero + 9 do ({round})")))
    }

    /// A loop with a check that would fail on any trip, but that comes after output, or is never
    /// reached at all.
    pub fn invariant_fault(&mut self, _: u32) -> Option<String> {
        self.needs_effects()?;
        self.buy(300)?;
        let fault = self.pick(&[
            "r.x",
            "a[k]",
            "a[-k]",
            "100 / zero",
            "ord(chr(k * 100000))",
            "ord(substring(\"abc\", k, 1))",
            "(row[-k] of 0; 1)",
            "ratio(k)",
        ]);
        let fault = self.pick(&[format!("mix({fault})"), format!("a[0] := {fault}")]);
        let before = self.pick(&["show(i)", "print(\"x\")", "print(chr(65 + i))", "a[1] := i"]);
        let fails = self.risk(70);
        let (trips, step) = match (self.between(0, 3), fails) {
            (0, false) => (0, fault),
            (1, false) => (3, format!("if k > i then break; {fault}")),
            (_, false) => {
                (3, format!("if {} then {fault}", self.pick(&["i > k", "zero", "r <> nil"])))
            }
            (0, true) => (3, format!("if i > 1 then {fault}")),
            (1, true) => (3, format!("mix(a[k - i]); {fault}")),
            (_, true) => (3, fault),
        };
        let declarations = [
            "type row = array of int type box = {x: int}",
            "var k := zero + 5 var a := row[k - 2] of 1 var r := if zero then box {x = 1} else nil",
            "function ratio(n: int): int = if n > 0 then ratio(n - 1) - n else 1 / n",
        ];
        let repeat = format!("for i := 1 to zero + {trips} do ({before}; {step})");
        Some(let_in(&declarations.join("\n"), &format!("{repeat};\nmix(a[0])")))
    }

    /// A loop whose bounds are far apart, but which `break` or an index error soon ends.
    pub fn runaway_loop(&mut self, _: u32) -> Option<String> {
        self.needs_effects().and(self.needs_extensions())?;
        self.buy(400)?;
        let (sign, stride) = (self.pick(&[1, 1, -1]), self.pick(&[1, 1, 2, 3]));
        let (near, far) = if sign > 0 { (LEAST, GREATEST) } else { (GREATEST, LEAST) };
        // Every int passes a test against the last one, so such a counter wraps and carries on.
        let wraps = self.chance(40);
        let (first, limit) = if wraps {
            (far - sign * self.pick(&[0, 0, 1, 4]), far)
        } else {
            let first = self.pick(&[near, near + sign, 0, -sign, far - 4 * sign]);
            (first, self.pick(&[far, far - sign, sign << 30, (sign << 16) + sign]))
        };
        let (first, limit) = (self.disguise(first), self.disguise(limit));
        let distance = if sign > 0 { format!("i - {first}") } else { format!("{first} - i") };
        // So large a factor takes the index out of bounds, and all the way round again.
        let step = match self.risk(60).then(|| self.pick(&[1, 1, 1, 1 << 16, 1 << 30])) {
            Some(factor) => format!("s := s * 3 + a[({distance}) * {factor}]"),
            None => format!("s := s * 3 + a[{distance}]; if a[{distance}] = 0 then break"),
        };
        let or_equal = if wraps || self.chance(50) { "=" } else { "" };
        let test = format!("i {}{or_equal} {limit}", if sign > 0 { "<" } else { ">" });
        let repeat = match self.between(0, 3) {
            0 if sign > 0 => format!("for i := {first} to {limit} do ({step})"),
            _ => format!("while {test} do ({step}; i := i + {})", literal(sign * stride)),
        };
        let declarations = format!(
            "type row = array of int var a := row[zero + 12] of 300 var s := 0 var i := {first}"
        );
        Some(let_in(&declarations, &format!("a[6] := 0;\n{repeat};\nshow(s); mix(i)")))
    }

    /// A loop that only its own test keeps in bounds: a step known only at run time, as in a sieve,
    /// or two counters that meet, as in a reversal.
    pub fn self_bounded_loop(&mut self, _: u32) -> Option<String> {
        self.needs_effects().and(self.needs_extensions())?;
        self.buy(1500)?;
        let (test, slip) = (self.pick(&["<", "<="]), self.risk(60).then(|| self.between(0, 3)));
        let repeat = if self.chance(50) {
            format!("while i {test} j do (a[i] := a[i] * 3 + step; i := i + step)")
        } else {
            let swap = "let var t := a[i] in a[i] := a[j]; a[j] := t + step end";
            format!("while i {test} j do ({swap}; i := i + 1; j := j - 1)")
        };
        let last = match slip {
            None => "a, 2, n - 1, 3",
            Some(0) => "a, 0, n, 1",
            Some(1) => "a, 0, n + 1, 1",
            Some(2) => "a, 4, n - 1, zero - 1",
            _ => "a, 3, n - 1, zero + 2147483647",
        };
        let declarations = [
            format!("type row = array of int var n := zero + {}", self.between(6, 30)),
            "var a := row[n] of 1".to_owned(),
            format!("function sweep(a: row, i: int, j: int, step: int) = {repeat}"),
        ];
        let rounds = "for k := 1 to zero + 4 do sweep(a, k - 1, n - k, k)";
        let body = format!("{rounds};\nsweep({last});\nfor k := 0 to n - 1 do mix(a[k])");
        Some(let_in(&declarations.join("\n"), &body))
    }

    /// An array of bytes, but perhaps for one element just outside their range.
    pub fn almost_bytes(&mut self, _: u32) -> Option<String> {
        self.needs_effects().and(self.needs_extensions())?;
        self.buy(400)?;
        let edge = self.pick(&["255", "256", "-1", "mod(zero - 1, 257)", "ord(cut(\"\"))"]);
        let (fill, stored) = self.pick(&[(edge, "200"), ("0", edge), ("0", edge)]);
        let declarations = format!("type row = array of int var a := row[zero + 9] of {fill}");
        let steps = format!(
            "for i := 1 to 4 do a[2 * i] := i * 60; a[zero + 3] := {stored}; \
             for i := zero to 8 do mix(a[i])"
        );
        Some(let_in(&declarations, &steps))
    }

    /// Recursion that could be a loop or a tail call, but for what its calls change or still need.
    pub fn stateful_recursion(&mut self, _: u32) -> Option<String> {
        self.needs_effects().and(self.needs_extensions())?;
        self.buy(1000)?;
        let (state, operator) =
            (self.pick(&["g", "r.x", "a[1]"]), self.pick(&["+", "+", "*", "-"]));
        let change = format!("{state} := {state} * 3 + n");
        let helper = format!(
            "let var own := n * 7 + {state}\n\
             function h(k: int): int = if k = 0 then own else (own := own + k; h(k - 1) * 3 - own / 2)\n\
             in {}h(zero + 3) end",
            self.pick(&["own := own + f(n - 1); ", "if n > 2 then f(n - 1) else "])
        );
        let (base, step) = self.pick(&[
            ("1".to_owned(), format!("({change}; f(n - 1) {operator} {state})")),
            (format!("({change}; 1)"), format!("f(n - 1) {operator} {state}")),
            (format!("({change}; 1)"), format!("{state} {operator} f(n - 1)")),
            (state.to_owned(), format!("f(n - 1) {operator} ({change}; n)")),
            ("1".to_owned(), format!("if n = 2 then n * f(n - 1) else n {operator} f(n - 1)")),
            ("1".to_owned(), helper.clone()),
            (state.to_owned(), helper),
        ]);
        let declarations = [
            "type row = array of int type box = {x: int}".to_owned(),
            "var g := zero + 2 var r := box {x = 3} var a := row[2] of 5".to_owned(),
            format!("function f(n: int): int = if n <= 0 then {base} else {step}"),
        ];
        let calls = format!("show(f(zero + 4)); mix(f({})); mix({state})", self.between(0, 3));
        Some(let_in(&declarations.join("\n"), &calls))
    }
}
