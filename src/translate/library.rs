//! Calls of Tiger's standard library. The cheap ones become plain trees.

use super::Translator;
use super::data::length;
use super::forms::Form::{self, Cx, Ex, Nx};
use super::forms::{Conditional, compare, negate};
use crate::ir::{BinOp, Callee, Fault, Name, Place, RelOp, Runtime};
use crate::semant::Builtin;
use crate::syntax::ast;
use crate::tree::{Builder, Exp, ExpKind};

fn call<'t>(function: Runtime, args: &[Exp<'t>], at: Builder<'t>) -> Exp<'t> {
    at.call(Callee::Runtime(function), args)
}

pub(super) fn compare_strings<'t>(
    op: RelOp,
    a: Exp<'t>,
    b: Exp<'t>,
    at: Builder<'t>,
) -> Conditional<'t> {
    let is_short = |exp: Exp| matches!(exp.kind, ExpKind::Name(Name::Char(_)));
    match op {
        // There is one copy of each string under two bytes.
        RelOp::Eq | RelOp::Ne if is_short(a) || is_short(b) => compare(op, a, b, at),
        RelOp::Eq | RelOp::Ne => {
            compare(op.negated(), call(Runtime::StringEqual, &[a, b], at), at.constant(0), at)
        }
        _ => compare(op, call(Runtime::StringCompare, &[a, b], at), at.constant(0), at),
    }
}

impl<'a, 't> Translator<'a, 't> {
    pub(super) fn library_call(
        &mut self,
        builtin: Builtin,
        args: &'a [&'a ast::Exp<'a>],
        at: Builder<'t>,
    ) -> Form<'t> {
        let mut plain = |function| {
            let args: Vec<Exp> = args.iter().map(|arg| self.value(arg)).collect();
            call(function, &args, at)
        };
        let then_line_end = |print| {
            let line_end = call(Runtime::PutByte, &[at.constant(b'\n'.into())], at);
            Nx(at.seq(&[at.discard(print), at.discard(line_end)]))
        };
        Ex(match builtin {
            Builtin::Print => plain(Runtime::Print),
            Builtin::Printi => plain(Runtime::PrintInt),
            Builtin::Printline => return then_line_end(plain(Runtime::Print)),
            Builtin::Printiline => return then_line_end(plain(Runtime::PrintInt)),
            Builtin::PrintErr => plain(Runtime::PrintErr),
            Builtin::Flush => plain(Runtime::Flush),
            Builtin::Getchar => call(Runtime::Chr, &[plain(Runtime::GetByte)], at),
            Builtin::Getline => plain(Runtime::Getline),
            Builtin::Ord => plain(Runtime::Ord),
            Builtin::Concat => plain(Runtime::Concat),
            Builtin::Strcmp => plain(Runtime::StringCompare),
            Builtin::Streq => plain(Runtime::StringEqual),
            Builtin::Exit => plain(Runtime::Exit),
            Builtin::Size => length(self.value(args[0]), at),
            Builtin::Not => return Cx(negate(self.condition(args[0]))),
            Builtin::Chr => {
                let mut before = Vec::new();
                let code = self.once(args[0], &mut before);
                before.push(at.check(Fault::Chr, RelOp::ULt, code, at.constant(256)));
                at.eseq(&before, call(Runtime::Chr, &[code], at))
            }
            Builtin::Substring => self.substring(args, at),
        })
    }

    fn substring(&mut self, args: &'a [&'a ast::Exp<'a>], at: Builder<'t>) -> Exp<'t> {
        let mut before = Vec::new();
        let [string, first, count] = [0, 1, 2].map(|arg| self.once(args[arg], &mut before));
        let size = length(string, at);
        // Taking one byte is Tiger's way to index a string.
        let result = if let ExpKind::Const(1) = count.kind {
            before.push(at.check(Fault::Substring, RelOp::ULt, first, size));
            call(Runtime::Chr, &[self.element(string, first, Place::BYTES, at)], at)
        } else {
            let rest = at.binop(BinOp::Minus, size, first);
            before.push(at.check(Fault::Substring, RelOp::ULe, first, size));
            before.push(at.check(Fault::Substring, RelOp::ULe, count, rest));
            call(Runtime::Substring, &[string, first, count], at)
        };
        at.eseq(&before, result)
    }
}
