//! Functions, plain and recursive, and calls to them.
//!
//! A recursive function's first parameter is a depth, which each call within its group lowers.

use super::context::{Function, Generator, Rights, block, indent, let_in};
use super::types::Ty;

impl Generator {
    /// Declares one function, or a few that call each other.
    pub fn function_group(&mut self, depth: u32) -> String {
        let result = self.chance(75).then(|| self.any_type());
        let pure = self.is_pure() || result.is_some() && self.chance(35);
        let budget = self.allowance() / 3;
        let branches = if result == Some(Ty::Int) && self.chance(35) { 2 } else { 1 };
        let most = if branches == 2 { (budget / 60).max(2).ilog2().into() } else { budget / 100 };
        let levels = (most >= 2 && self.chance(50)).then(|| self.between(2, most.min(14)));
        let members = if levels.is_some() { self.pick(&[1, 1, 1, 2, 3]) } else { 1 };
        let mut group: Vec<Function> = (0..members)
            .map(|_| Function {
                name: self.fresh("f"),
                depth: levels,
                parameters: (0..self.pick(&[0, 1, 1, 2, 2, 3, 3, 5, 7, 11]))
                    .map(|_| self.any_type())
                    .collect(),
                result,
                pure,
                cost: 0,
            })
            .collect();
        let activations =
            levels.map_or(1, |levels| if branches == 2 { 1 << levels } else { levels });
        let (mut texts, mut cost) = (Vec::new(), 0);
        for (number, function) in group.iter().enumerate() {
            let next = &group[(number + 1) % members];
            let (text, spent) = self.budgeted(budget, |this| {
                this.repeated(activations, |this| {
                    this.function(function, next, branches, depth - 1)
                })
            });
            texts.push(text);
            cost = cost.max(spent);
        }
        group.iter_mut().for_each(|function| function.cost = cost + 10);
        self.functions.extend(group);
        texts.join("\n")
    }

    /// The declaration of `function`, which if recursive makes `branches` calls to `next`.
    fn function(
        &mut self,
        function: &Function,
        next: &Function,
        branches: u32,
        depth: u32,
    ) -> String {
        self.rights = Rights::default();
        if function.pure {
            self.forbid_effects();
        }
        let level = self.fresh("n");
        let mut parameters = Vec::new();
        if let Some(levels) = function.depth {
            self.declare_counter(&level, -1..=levels);
            parameters.push(format!("{level}: int"));
        }
        for (number, &ty) in function.parameters.iter().enumerate() {
            // Only one may hide a variable, so that no two get the same name.
            let name = self.variable_name(number == 0 && function.depth.is_none());
            self.declare(&name, ty, true);
            parameters.push(format!("{name}: {}", ty.name()));
        }
        let count = function.parameters.len();
        let body = if function.depth.is_some() {
            let (base, step) =
                (self.finish(count, function.result), self.recurse(next, &level, branches, depth));
            if self.chance(70) {
                format!("if {level} <= 0 then {base}\nelse {step}")
            } else {
                format!("if {level} > 0 then {step}\nelse {base}")
            }
        } else {
            match self.between(0, 3) {
                0 => self.finish(count, function.result),
                1 => self.let_block(depth, function.result),
                _ => block(&format!(
                    "{};\n{}",
                    self.statements(depth),
                    self.finish(count, function.result)
                )),
            }
        };
        let result = function.result.map_or(String::new(), |ty| format!(": {}", ty.name()));
        format!("function {}({}){result} ={}", function.name, parameters.join(", "), indent(&body))
    }

    /// The end of a function, which depends on most of its `count` parameters.
    fn finish(&mut self, count: usize, result: Option<Ty>) -> String {
        let Some(ty) = result else { return block(&self.observe_newest(count)) };
        let mut value = self.value(ty, 2);
        if ty == Ty::Int {
            for place in self.variables.len() - count..self.variables.len() {
                let parameter = self.variables[place].clone();
                if parameter.ty == Ty::Int && self.chance(85) {
                    value = self.fit(&format!("{value} * 3 + {}", parameter.name));
                }
            }
        }
        if self.is_pure() || self.chance(50) {
            value
        } else {
            format!("({}; {value})", self.observe_newest(count))
        }
    }

    /// The recursive case of a function whose depth is called `level`.
    fn recurse(&mut self, next: &Function, level: &str, branches: u32, depth: u32) -> String {
        let call =
            |this: &mut Self, step: i64| this.apply(next, Some(format!("{level} - {step}")), 1);
        let first = call(self, 1);
        let step = if branches == 2 {
            let step = self.between(1, 2);
            let second = if self.chance(25) { first.clone() } else { call(self, step) };
            let operator = self.pick(&["+", "+", "-", "*"]);
            self.combine(&first, operator, &second)
        } else {
            match (self.between(0, 9), next.result) {
                (0..3, _) => first,
                (3, _) => format!("(if {} then {first} else {})", self.condition(1), call(self, 2)),
                (4 | 5, _) => self.through_nested_function(next, level, depth),
                (_, Some(Ty::Int)) => {
                    let (operand, operator) =
                        (self.int(1), self.pick(&["+", "+", "*", "-", "* 3 +"]));
                    if self.chance(50) {
                        self.combine(&operand, operator, &first)
                    } else {
                        self.combine(&first, operator, &operand)
                    }
                }
                (_, Some(Ty::Record(record))) if !self.portable => self.record(record, &first, 1),
                (_, Some(Ty::String)) => format!("cut(concat({first}, {}))", self.string_literal()),
                (_, Some(_)) => first,
                (_, None) => block(&format!("{first};\n{}", self.statement(0))),
            }
        };
        if self.chance(50) {
            step
        } else {
            block(&format!("{};\n{step}", self.statement(depth.min(1))))
        }
    }

    /// Arithmetic on two ints that may have effects. A portable program spells out their order.
    fn combine(&mut self, a: &str, operator: &str, b: &str) -> String {
        if !self.portable {
            return format!("({a} {operator} {b})");
        }
        let (x, y) = (self.fresh("x"), self.fresh("y"));
        let result = self.fit(&format!("{x} {operator} {y}"));
        format!("let var {x} := {a} var {y} := {b} in {result} end")
    }

    /// Recursion from within a nested function, so that each activation needs its own frame.
    fn through_nested_function(&mut self, next: &Function, level: &str, depth: u32) -> String {
        self.scoped(|this| {
            let (local, inner, initial) = (this.fresh("v"), this.fresh("f"), this.int(1));
            this.declare(&local, Ty::Int, true);
            let update = this.fit(&format!("{local} * 7 + {level}"));
            let before = this.statement(depth.min(1));
            let call = this.apply(next, Some(format!("{level} - 1")), 1);
            let result = next.result.map_or(String::new(), |ty| format!(": {}", ty.name()));
            let body = block(&format!("{local} := {update};\n{before};\n{call}"));
            let declarations =
                format!("var {local} := {initial}\nfunction {inner}(){result} = {body}");
            let call = format!("{inner}()");
            let body = match next.result {
                Some(Ty::Int) if this.chance(70) => this.combine(&call, "-", &local),
                None if this.chance(70) => format!("{call}; {}", this.observe_newest(1)),
                _ => call,
            };
            let_in(&declarations, &body)
        })
    }

    pub fn call(&mut self, function: &Function, depth: u32) -> String {
        self.spend(function.cost);
        let level = function.depth.map(|levels| match self.counter_below(levels + 1) {
            Some(counter) if !self.reckless && self.chance(50) => counter,
            _ => {
                let level = self.between(levels / 2, levels);
                self.disguise(level)
            }
        });
        self.apply(function, level, depth)
    }

    fn apply(&mut self, function: &Function, level: Option<String>, depth: u32) -> String {
        let depth = if function.parameters.len() > 4 { 0 } else { depth };
        let arguments = function.parameters.iter().map(|&ty| {
            let depth = self.pick(&[0, depth]);
            self.value(ty, depth)
        });
        format!(
            "{}({})",
            function.name,
            level.into_iter().chain(arguments).collect::<Vec<_>>().join(", ")
        )
    }

    /// A call whose result, if it has one, is put to use.
    pub fn call_statement(&mut self, function: &Function, depth: u32) -> String {
        let call = self.call(function, depth);
        let Some(ty) = function.result else { return call };
        if !self.is_pure() && (ty == Ty::Int || self.affords(self.types.weight(ty))) {
            self.spend(self.types.weight(ty));
            return format!("{}({call})", ty.digest());
        }
        let first = self.rights.pure_above.unwrap_or(0);
        match self.find(|place, v| v.ty == ty && v.assignable && place >= first) {
            Some(variable) => format!("{} := {call}", variable.name),
            None => format!("({call}; ())"),
        }
    }

    /// Calls the newest function, so that none is dead code: once, which invites inlining, or more.
    pub fn exercise_newest(&mut self) -> String {
        let function = self.functions.last().expect("one was just declared").clone();
        let times = self.between(1, 4);
        if times > 2 && self.affords(times * function.cost) {
            let counter = self.fresh("i");
            let call = self.repeated(times, |this| {
                this.declare_counter(&counter, 1..=times);
                this.call_statement(&function, 1)
            });
            return format!("for {counter} := 1 to {} do {call}", self.disguise(times));
        }
        let times = if self.affords(2 * function.cost) { times.min(2) } else { 1 };
        self.several((times, times), ";\n", |this| this.call_statement(&function, 1))
    }

    /// Statements at the bottom of a tower of nested procedures, each with a variable of its own.
    pub fn enclosed(&mut self, depth: u32) -> String {
        self.scoped(|this| {
            let (variable, name) = (this.variable(true), this.fresh("f"));
            let body = if this.chance(55) { this.enclosed(depth) } else { this.body(depth) };
            let procedure = format!("function {name}() ={}", indent(&body));
            let_in(
                &format!("{variable}\n{procedure}"),
                &format!("{name}(); {}", this.observe_newest(1)),
            )
        })
    }
}
