//! Arithmetic, comparisons, checks and calls.

use std::fmt::Write;

use super::function::{Writer, emit, step};
use super::syntax::{Type, Value, node};
use crate::ir::{BinOp, Callee, ELEMENTS_OFFSET, Fault, Kind, Place, RelOp, Runtime, Temp};
use crate::source::{Position, Span};
use crate::tac::{Address, Condition, Instr, Op, Operand};

impl<'a> Writer<'a> {
    pub fn instr(&mut self, instr: &Instr) {
        let dst = instr.result();
        let kind = dst.map_or(Kind::Int, |dst| self.function.temps[dst].kind);
        // The result, where there is one, and whether or not it was computed straight into `dst`.
        let result = match instr.op {
            Op::Copy(a) => self.value(a, kind),
            Op::Binary(op, a, b) => self.binary(dst, op, self.int(a), self.int(b)),
            Op::Select(condition, yes, no) => {
                let test = self.compare(condition);
                let choices = self.list([(yes, kind), (no, kind)]);
                self.assign(dst, format_args!("select i1 {test}, {choices}"))
            }
            Op::Load(address) => self.load(dst, address),
            Op::Store(address, value) => return self.store(address, value),
            Op::Forget(place) => return self.store(Address::of_static(place), Operand::Const(0)),
            Op::Check(fault, condition) => return self.check(fault, condition, instr.span),
            Op::New(record, ref fields) => self.new_record(dst, record, fields),
            Op::Call(Callee::Function(id), ref args) => {
                let call = self.invocation(id, args.iter().copied());
                self.call(dst, self.result(id), &call)
            }
            Op::Call(Callee::Runtime(function), ref args) => self.runtime(dst, function, args),
            Op::HasVectors | Op::Spread(..) | Op::Reduce(..) | Op::EndVectors => {
                unreachable!("LLVM has its own vectoriser")
            }
        };
        if let Some(dst) = dst {
            self.copies[dst] = Some(result);
        }
    }

    pub fn compare(&mut self, condition: Condition) -> Value<'a> {
        let kind = self.kind_compared(condition);
        let (a, b) = (self.value(condition.a, kind), self.value(condition.b, kind));
        let predicate = match condition.op {
            RelOp::Eq => "eq",
            RelOp::Ne => "ne",
            RelOp::Lt => "slt",
            RelOp::Le => "sle",
            RelOp::Gt => "sgt",
            RelOp::Ge => "sge",
            RelOp::ULt => "ult",
            RelOp::ULe => "ule",
            RelOp::UGt => "ugt",
            RelOp::UGe => "uge",
        };
        step!(self, "icmp {predicate} {} {a}, {b}", Type::from(kind))
    }

    fn kind_compared(&self, condition: Condition) -> Kind {
        if self.function.compares_pointers(condition) { Kind::Pointer } else { Kind::Int }
    }

    fn binary(&mut self, dst: Option<Temp>, op: BinOp, a: Value<'a>, b: Value<'a>) -> Value<'a> {
        let opcode = match op {
            BinOp::Plus => "add",
            BinOp::Minus => "sub",
            BinOp::Mul => "mul",
            BinOp::Div | BinOp::Rem => return self.divide(dst, op, a, b),
            BinOp::UDiv => "udiv",
            BinOp::URem => "urem",
            BinOp::And => "and",
            BinOp::Or => "or",
            BinOp::Xor => "xor",
            BinOp::LShift => "shl",
            BinOp::RShift => "lshr",
            BinOp::ARShift => "ashr",
            BinOp::Min | BinOp::Max => {
                let predicate = if op == BinOp::Min { "slt" } else { "sgt" };
                let test = step!(self, "icmp {predicate} i32 {a}, {b}");
                return self.assign(dst, format_args!("select i1 {test}, i32 {a}, i32 {b}"));
            }
            BinOp::MulHigh(shift) | BinOp::UMulHigh(shift) => {
                let (extend, down) =
                    if op == BinOp::MulHigh(shift) { ("sext", "ashr") } else { ("zext", "lshr") };
                let a = step!(self, "{extend} i32 {a} to i64");
                let b = step!(self, "zext i32 {b} to i64");
                let product = step!(self, "mul i64 {a}, {b}");
                let high = step!(self, "{down} i64 {product}, {}", 32 + shift);
                return self.assign(dst, format_args!("trunc i64 {high} to i32"));
            }
        };
        self.assign(dst, format_args!("{opcode} i32 {a}, {b}"))
    }

    /// LLVM leaves the least int by -1 undefined, so -1 takes a path of its own.
    fn divide(&mut self, dst: Option<Temp>, op: BinOp, a: Value<'a>, b: Value<'a>) -> Value<'a> {
        let opcode = if op == BinOp::Div { "sdiv" } else { "srem" };
        if matches!(b, Value::Int(divisor) if divisor != -1) {
            return self.assign(dst, format_args!("{opcode} i32 {a}, {b}"));
        }
        let by_minus_one =
            if op == BinOp::Div { step!(self, "sub i32 0, {a}") } else { Value::Int(0) };
        let ordinary = step!(self, "icmp ne i32 {b}, -1");
        let (before, [divide, done]) = (self.label, self.labels(["divide", "done"]));
        emit!(self, "br i1 {ordinary}, label %{divide}, label %{done}{}", node::LIKELY);
        self.start(divide);
        let result = step!(self, "{opcode} i32 {a}, {b}");
        self.join(done);
        self.assign(
            dst,
            format_args!("phi i32 [ {result}, %{divide} ], [ {by_minus_one}, %{before} ]"),
        )
    }

    fn check(&mut self, fault: Fault, condition: Condition, span: Span) {
        let test = self.compare(condition);
        let [ok, failed] = self.labels(["ok", "failed"]);
        emit!(self, "br i1 {test}, label %{ok}, label %{failed}");
        self.start(ok);

        let Position { line, column } = self.module.source.position(span.start);
        let place = [line, column].map(|number| Operand::Const(number as i32));
        let place = place.into_iter().filter(|_| fault != Fault::Stack);
        let shown = [condition.a, condition.b].into_iter().take(fault.operands());
        let args = self.list(place.chain(shown).map(|operand| (operand, Kind::Int)));
        let report = fault.symbol();
        let _ = writeln!(self.failures, "{failed}:\n  call void @{report}({args})\n  unreachable");
    }

    fn call(&mut self, dst: Option<Temp>, result: Type, call: &str) -> Value<'a> {
        if result == Type::Void {
            emit!(self, "call {call}");
            return Value::Nil;
        }
        self.assign(dst, format_args!("call {call}"))
    }

    fn runtime(&mut self, dst: Option<Temp>, function: Runtime, args: &[Operand]) -> Value<'a> {
        use Kind::{Int, Pointer};
        let globals = self.module.globals;
        let (kinds, facts): (&[Kind], _) = match function {
            Runtime::PutByte => return self.put_byte(self.int(args[0])),
            Runtime::GetByte => return self.get_byte(dst),
            Runtime::Chr => {
                let code = self.int(args[0]);
                let entry = step!(self, "add i32 {code}, 1");
                let table = "getelementptr inbounds %chars, %chars* @tiger_chars";
                return self.assign(dst, format_args!("{table}, i32 0, i32 {entry}, i32 0"));
            }
            Runtime::Ord => {
                // Even the empty string has room for a first byte.
                let length = self.load(None, Address::length(args[0]));
                let first = self.load(None, Address::field(args[0], ELEMENTS_OFFSET, Place::BYTES));
                let empty = step!(self, "icmp eq i32 {length}, 0");
                return self.assign(dst, format_args!("select i1 {empty}, i32 -1, i32 {first}"));
            }
            Runtime::NewArray(elements) => (&[Int, globals.width(elements).kind()], ""),
            Runtime::Print | Runtime::PrintErr => (&[Pointer], node::STREAMS),
            Runtime::PrintInt | Runtime::Flush => (&[Int], node::STREAMS),
            Runtime::Exit | Runtime::Getline => (&[Int], ""),
            Runtime::Concat | Runtime::StringEqual | Runtime::StringCompare => (&[Pointer; 2], ""),
            Runtime::Substring | Runtime::Shortest(_) => (&[Pointer, Int, Int], ""),
        };
        let args = self.list(args.iter().copied().zip(kinds.iter().copied()));
        let result = Type::from(function.result());
        self.call(dst, result, &format!("{result} @{}({args}){facts}", function.symbol(globals)))
    }
}
