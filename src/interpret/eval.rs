//! Evaluates expressions.
//!
//! There are no frames and no static links. Tiger's functions are not values, so a name always
//! means the newest live instance of its declaration. Each declaration therefore has one slot:
//! entering a scope saves what the slot held, and leaving it puts that back.

use std::cmp::Ordering;
use std::io;

use cranelift_entity::SecondaryMap;

use super::heap::{Heap, Value};
use super::{Ending, Limits, Outcome, Streams};
use crate::semant::{Analysis, Callee};
use crate::support::deep;
use crate::syntax::ast::{Dec, Exp, ExpKind, FunDec, FunId, Oper, VarDec, VarId};

/// Why an expression has no value.
pub(super) enum Stop {
    Break,
    End(Box<io::Result<Ending>>),
}

impl From<Ending> for Stop {
    fn from(ending: Ending) -> Self {
        Self::End(Box::new(Ok(ending)))
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::End(Box::new(Err(error)))
    }
}

pub(super) type Eval<T = Value> = Result<T, Stop>;

/// Ends the run with an error in `exp`.
#[cold]
pub(super) fn fail<T>(exp: &Exp, what: std::fmt::Arguments) -> Eval<T> {
    Err(Ending::Error { at: exp.fault_span().start, what: what.to_string() }.into())
}

pub(super) struct Machine<'a, 's> {
    analysis: &'a Analysis<'a>,
    functions: SecondaryMap<FunId, Option<&'a FunDec<'a>>>,
    variables: SecondaryMap<VarId, Value>,
    /// What the slots of the variables in open scopes held before.
    saved: Vec<(VarId, Value)>,
    /// Values that wait for other operands, kept where the collector sees them.
    operands: Vec<Value>,
    limits: Limits,
    steps: u64,
    depth: usize,
    wrapped: bool,
    pub heap: Heap,
    pub streams: Streams<'s>,
}

impl<'a, 's> Machine<'a, 's> {
    pub fn new(analysis: &'a Analysis<'a>, streams: Streams<'s>, limits: Limits) -> Self {
        Self {
            analysis,
            functions: SecondaryMap::new(),
            variables: SecondaryMap::new(),
            saved: Vec::new(),
            operands: Vec::new(),
            limits,
            steps: 0,
            depth: 0,
            wrapped: false,
            heap: Heap::default(),
            streams,
        }
    }

    pub fn run(&mut self, program: &'a Exp<'a>) -> io::Result<Outcome> {
        let ending = match self.eval(program) {
            Ok(_) => Ending::Exit(0),
            Err(Stop::End(ending)) => (*ending)?,
            Err(Stop::Break) => unreachable!("the type checker let a stray `break` pass"),
        };
        Ok(Outcome { ending, steps: self.steps, wrapped: self.wrapped })
    }

    fn eval(&mut self, exp: &'a Exp<'a>) -> Eval {
        self.spend(1)?;
        if self.depth == self.limits.depth {
            return Err(Ending::StackOverflow.into());
        }
        self.depth += 1;
        // Asking for stack costs as much as evaluating, and a few levels fit in its margin.
        let value = if self.depth % 16 == 1 { deep(|| self.step(exp)) } else { self.step(exp) };
        self.depth -= 1;
        value
    }

    fn step(&mut self, exp: &'a Exp<'a>) -> Eval {
        match exp.kind {
            ExpKind::Nil => Ok(Value::Nil),
            ExpKind::Int(int) => Ok(Value::Int(int)),
            ExpKind::String(bytes) => self.new_string(bytes.to_vec()),
            ExpKind::Var(_) => Ok(self.variables[self.analysis.variable_of(exp)]),
            ExpKind::Field { .. } | ExpKind::Subscript { .. } => {
                let (object, cell) = self.locate(exp)?;
                Ok(self.heap.cells(object)[cell])
            }
            ExpKind::Call { args, .. } => self.call(exp, args),
            ExpKind::Negate(operand) => {
                let negated = self.eval(operand)?.int().overflowing_neg();
                Ok(self.wrap(negated))
            }
            ExpKind::Op { left, oper, right, .. } => self.operate(exp, left, oper, right),
            ExpKind::Record { fields, .. } => self.new_record(fields.iter().map(|field| field.1)),
            ExpKind::Array { size, init, .. } => self.new_array(exp, size, init),
            ExpKind::Seq(exps) => exps.iter().try_fold(Value::Unit, |_, exp| self.eval(exp)),
            ExpKind::Assign { target, value } => self.assign(target, value),
            ExpKind::If { test, then, otherwise } => match (self.test(test)?, otherwise) {
                (true, _) => self.eval(then),
                (false, Some(otherwise)) => self.eval(otherwise),
                (false, None) => Ok(Value::Unit),
            },
            ExpKind::While { test, body } => {
                while self.test(test)? && self.iterate(body)? {}
                Ok(Value::Unit)
            }
            ExpKind::For { index, high, body } => self.count(index, high, body),
            ExpKind::Break => Err(Stop::Break),
            ExpKind::Let { decs, body } => self.scope(|this| {
                decs.iter().try_for_each(|dec| this.declare(dec))?;
                this.eval(body)
            }),
            ExpKind::Error => unreachable!("only accepted programs run"),
        }
    }

    fn test(&mut self, exp: &'a Exp<'a>) -> Eval<bool> {
        Ok(self.eval(exp)?.int() != 0)
    }

    /// Evaluates `exp` while `waiting` is still needed.
    fn eval_after(&mut self, waiting: Value, exp: &'a Exp<'a>) -> Eval {
        self.operands.push(waiting);
        let value = self.eval(exp);
        self.operands.pop();
        value
    }

    fn operate(&mut self, exp: &Exp, left: &'a Exp<'a>, oper: Oper, right: &'a Exp<'a>) -> Eval {
        let a = self.eval(left)?;
        match oper {
            Oper::And if a.int() == 0 => return Ok(Value::Int(0)),
            Oper::Or if a.int() != 0 => return Ok(Value::Int(1)),
            _ => {}
        }
        let b = self.eval_after(a, right)?;
        let order = || match (a, b) {
            (Value::Int(a), Value::Int(b)) => a.cmp(&b),
            (Value::String(_), _) => self.heap.bytes(a).cmp(self.heap.bytes(b)),
            // Records and arrays have no order: they are the same or not.
            _ if a == b => Ordering::Equal,
            _ => Ordering::Less,
        };
        let truth = |holds: bool| Value::Int(holds.into());
        Ok(match oper {
            Oper::And | Oper::Or => b,
            Oper::Plus => self.wrap(a.int().overflowing_add(b.int())),
            Oper::Minus => self.wrap(a.int().overflowing_sub(b.int())),
            Oper::Times => self.wrap(a.int().overflowing_mul(b.int())),
            Oper::Divide if b.int() == 0 => return fail(exp, format_args!("division by zero")),
            Oper::Divide => self.wrap(a.int().overflowing_div(b.int())),
            Oper::Eq => truth(order().is_eq()),
            Oper::Neq => truth(order().is_ne()),
            Oper::Lt => truth(order().is_lt()),
            Oper::Le => truth(order().is_le()),
            Oper::Gt => truth(order().is_gt()),
            Oper::Ge => truth(order().is_ge()),
        })
    }

    fn wrap(&mut self, (result, overflowed): (i32, bool)) -> Value {
        self.wrapped |= overflowed;
        Value::Int(result)
    }

    /// The object and the cell in it that a field or an element stands for, once checked.
    fn locate(&mut self, place: &'a Exp<'a>) -> Eval<(Value, usize)> {
        match place.kind {
            ExpKind::Field { record, .. } => match self.eval(record)? {
                Value::Nil => fail(place, format_args!("nil record")),
                record => Ok((record, self.analysis.field_of(place))),
            },
            ExpKind::Subscript { array, index } => {
                let array = self.eval(array)?;
                let index = self.eval_after(array, index)?.int();
                let length = self.heap.cells(array).len();
                match usize::try_from(index) {
                    Ok(cell) if cell < length => Ok((array, cell)),
                    _ => fail(
                        place,
                        format_args!(
                            "index out of bounds: the index is {index} but the length is {length}"
                        ),
                    ),
                }
            }
            _ => unreachable!("only fields and elements live in objects"),
        }
    }

    fn assign(&mut self, target: &'a Exp<'a>, value: &'a Exp<'a>) -> Eval {
        if let ExpKind::Var(_) = target.kind {
            let value = self.eval(value)?;
            self.variables[self.analysis.variable_of(target)] = value;
        } else {
            let (object, cell) = self.locate(target)?;
            let value = self.eval_after(object, value)?;
            self.heap.cells(object)[cell] = value;
        }
        Ok(Value::Unit)
    }

    /// Runs a loop's body once, and tells whether the loop goes on.
    fn iterate(&mut self, body: &'a Exp<'a>) -> Eval<bool> {
        match self.eval(body) {
            Err(Stop::Break) => Ok(false),
            result => result.map(|_| true),
        }
    }

    fn count(&mut self, index: &'a VarDec<'a>, high: &'a Exp<'a>, body: &'a Exp<'a>) -> Eval {
        let range = self.eval(index.init)?.int()..=self.eval(high)?.int();
        self.scope(|this| {
            this.bind(index.id, Value::Unit);
            for value in range {
                this.variables[index.id] = Value::Int(value);
                if !this.iterate(body)? {
                    break;
                }
            }
            Ok(Value::Unit)
        })
    }

    /// Runs `body`, then undoes its bindings and drops its operands, however it ends.
    fn scope(&mut self, body: impl FnOnce(&mut Self) -> Eval) -> Eval {
        let (saved, operands) = (self.saved.len(), self.operands.len());
        let value = body(self);
        for (variable, value) in self.saved.drain(saved..) {
            self.variables[variable] = value;
        }
        self.operands.truncate(operands);
        value
    }

    fn bind(&mut self, variable: VarId, value: Value) {
        self.saved.push((variable, std::mem::replace(&mut self.variables[variable], value)));
    }

    fn declare(&mut self, dec: &Dec<'a>) -> Eval<()> {
        match *dec {
            Dec::Types(_) => {}
            Dec::Var(variable) => {
                let value = self.eval(variable.init)?;
                self.bind(variable.id, value);
            }
            Dec::Functions(group) => {
                group.iter().for_each(|function| self.functions[function.id] = Some(function));
            }
        }
        Ok(())
    }

    /// Evaluates `exps` onto the operand stack, and gives the position of the first.
    fn push_all(&mut self, exps: impl Iterator<Item = &'a Exp<'a>>) -> Eval<usize> {
        let first = self.operands.len();
        for exp in exps {
            let value = self.eval(exp)?;
            self.operands.push(value);
        }
        Ok(first)
    }

    fn call(&mut self, exp: &Exp, args: &'a [&'a Exp<'a>]) -> Eval {
        self.scope(|this| {
            let first = this.push_all(args.iter().copied())?;
            match this.analysis.callee_of(exp) {
                Callee::Library(builtin) => {
                    let argument = |n| this.operands.get(first + n).copied().unwrap_or_default();
                    this.library(exp, builtin, std::array::from_fn(argument))
                }
                Callee::Function(id) => {
                    let function = this.functions[id].expect("a function in scope was declared");
                    for (n, &(parameter, _)) in function.params.iter().enumerate() {
                        this.bind(parameter, this.operands[first + n]);
                    }
                    this.operands.truncate(first);
                    this.eval(function.body)
                }
            }
        })
    }

    fn new_record(&mut self, fields: impl ExactSizeIterator<Item = &'a Exp<'a>>) -> Eval {
        self.scope(|this| {
            let bytes = fields.len() * size_of::<Value>();
            let first = this.push_all(fields)?;
            this.reserve(bytes)?;
            Ok(this.heap.new_cells(this.operands[first..].to_vec()))
        })
    }

    fn new_array(&mut self, exp: &Exp, size: &'a Exp<'a>, init: &'a Exp<'a>) -> Eval {
        let (size, init) = (self.eval(size)?.int(), self.eval(init)?);
        let Ok(length) = usize::try_from(size) else {
            return fail(exp, format_args!("negative array size: {size}"));
        };
        self.scope(|this| {
            this.operands.push(init);
            this.reserve(length * size_of::<Value>())?;
            Ok(this.heap.new_cells(vec![init; length]))
        })
    }

    pub fn new_string(&mut self, bytes: Vec<u8>) -> Eval {
        self.reserve(bytes.len())?;
        Ok(self.heap.new_string(bytes))
    }

    pub fn reserve(&mut self, bytes: usize) -> Eval<()> {
        self.spend(bytes / size_of::<Value>())?;
        let saved = self.saved.iter().map(|(_, value)| value);
        let roots = self.variables.values().chain(saved).chain(&self.operands).copied();
        if self.heap.reserve(bytes, self.limits.heap, roots) {
            Ok(())
        } else {
            Err(Ending::OutOfMemory.into())
        }
    }

    pub fn spend(&mut self, steps: usize) -> Eval<()> {
        self.steps += steps as u64;
        if self.steps <= self.limits.steps { Ok(()) } else { Err(Ending::OutOfSteps.into()) }
    }
}
