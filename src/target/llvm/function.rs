//! One function: its blocks, φ-functions and exits.
//!
//! A check or an allocation branches, so a block of ours may become several of LLVM's. Which of
//! those a φ-function names is known only at the end, so φ-functions are spliced in last.

use std::fmt::{self, Arguments, Display, Write};

use super::syntax::{Type, Value, node, symbol};
use super::{Module, anchors};
use crate::codegen::text::{Comment, put};
use crate::ir::{FuncId, Kind, Name, Temp};
use crate::source::Span;
use crate::tac::{Block, Exit, ExitKind, Function, Operand, Predecessors, Table};

/// Writes an instruction that has no result.
macro_rules! emit {
    ($writer:expr, $($text:tt)*) => { $writer.line(format_args!($($text)*)) };
}

/// Writes an instruction, and gives its result.
macro_rules! step {
    ($writer:expr, $($text:tt)*) => { $writer.assign(None, format_args!($($text)*)) };
}
pub(super) use {emit, step};

/// The function's definition.
pub(super) fn define<'a>(module: &'a Module<'a>, function: &'a Function) -> String {
    let predecessors = function.predecessors();
    let anchors = anchors::place(module, function, &predecessors);
    let mut writer = Writer {
        module,
        function,
        text: String::new(),
        failures: String::new(),
        copies: function.per_temp(None),
        label: Label::from(Block::ENTRY),
        steps: 0,
        parts: 0,
        source_line: Span::default(),
    };
    let (mut starts, mut departures) = (Vec::new(), function.per_block(Vec::new()));
    for (block, data) in function.blocks.iter() {
        writer.start(block.into());
        starts.push(writer.text.len());
        if block == Block::ENTRY {
            writer.frames();
        }
        let mut anchors = anchors[block].iter().peekable();
        for position in 0..=data.instrs.len() {
            while let Some(&(_, array)) = anchors.next_if(|anchor| anchor.0 == position) {
                let array = writer.pointer(array.into());
                emit!(writer, "call void asm sideeffect \"\", \"X\"(i8* {array}) #1");
            }
            if let Some(instr) = data.instrs.get(position) {
                writer.quote_source(instr.span);
                writer.instr(instr);
            }
        }
        departures[block] = writer.exit(&data.exit);
    }

    let mut out = writer.heading();
    out.reserve(writer.text.len() * 9 / 8 + writer.failures.len());
    let mut written = 0;
    for (block, start) in function.blocks.keys().zip(starts) {
        out += &writer.text[written..start];
        writer.phis(block, &predecessors, &departures, &mut out);
        written = start;
    }
    out.extend([&writer.text[written..], &writer.failures, "}\n"]);
    out
}

/// A block of ours, or a numbered part of one.
#[derive(Clone, Copy)]
pub(super) struct Label {
    block: Block,
    part: Option<(&'static str, u32)>,
}

impl From<Block> for Label {
    fn from(block: Block) -> Self {
        Self { block, part: None }
    }
}

impl Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "B{}", self.block.as_u32())?;
        self.part.map_or(Ok(()), |(role, number)| write!(f, "-{role}{number}"))
    }
}

pub(super) struct Writer<'a> {
    pub module: &'a Module<'a>,
    pub function: &'a Function,
    text: String,
    /// The blocks that report failed checks, which go last.
    pub failures: String,
    /// LLVM has no copy instruction, so a temp may stand for another value.
    pub copies: Table<Temp, Option<Value<'a>>>,
    /// The block being written.
    pub label: Label,
    steps: u32,
    parts: u32,
    source_line: Span,
}

impl<'a> Writer<'a> {
    pub fn line(&mut self, text: Arguments) {
        self.text += "  ";
        let _ = self.text.write_fmt(text);
        self.text.push('\n');
    }

    /// Writes an instruction whose result is `dst`, or else the next number.
    pub fn assign(&mut self, dst: Option<Temp>, text: Arguments) -> Value<'a> {
        let result = dst.map_or(Value::Step(self.steps), |temp| self.temp(temp));
        self.steps += u32::from(dst.is_none());
        emit!(self, "{result} = {text}");
        result
    }

    pub fn labels<const N: usize>(&mut self, roles: [&'static str; N]) -> [Label; N] {
        self.parts += 1;
        roles.map(|role| Label { block: self.label.block, part: Some((role, self.parts)) })
    }

    pub fn start(&mut self, label: Label) {
        self.label = label;
        let _ = writeln!(self.text, "{label}:");
    }

    fn temp(&self, temp: Temp) -> Value<'a> {
        let variable = self.function.temps[temp].variable.expand();
        Value::Temp(temp, variable.map(|place| &*self.module.globals.places[place].name))
    }

    pub fn value(&self, operand: Operand, kind: Kind) -> Value<'a> {
        match operand {
            Operand::Temp(temp) => self.copies[temp].unwrap_or_else(|| self.temp(temp)),
            Operand::Const(_) if kind == Kind::Pointer => Value::Nil,
            Operand::Const(value) => Value::Int(value),
            Operand::Name(name) => Value::Name(name, self.module.globals),
        }
    }

    pub fn int(&self, operand: Operand) -> Value<'a> {
        self.value(operand, Kind::Int)
    }

    pub fn pointer(&self, operand: Operand) -> Value<'a> {
        self.value(operand, Kind::Pointer)
    }

    /// Operands with their types, between commas.
    pub fn list(&self, operands: impl IntoIterator<Item = (Operand, Kind)>) -> String {
        let mut list = String::new();
        for (operand, kind) in operands {
            let comma = if list.is_empty() { "" } else { ", " };
            let _ = write!(list, "{comma}{} {}", Type::from(kind), self.value(operand, kind));
        }
        list
    }

    /// A function as both its definition and its calls spell it.
    pub fn invocation(&self, id: FuncId, args: impl IntoIterator<Item = Operand>) -> String {
        let (module, callee) = (self.module, self.module.function(id));
        let kinds = callee.params.iter().map(|&param| callee.temps[param].kind);
        let (result, args) = (self.result(id), self.list(args.into_iter().zip(kinds)));
        format!("{}{result} {}({args})", module.convention(id), symbol(id, module.globals))
    }

    pub fn result(&self, id: FuncId) -> Type {
        self.module.globals.signatures[id].result.into()
    }

    fn heading(&self) -> String {
        let params = self.function.params.iter().map(|&param| param.into());
        // Without checks, going through nil must fault, not vanish.
        let nil = if self.module.options.unchecked { " null_pointer_is_valid" } else { "" };
        format!("\ndefine internal {} #0{nil} {{\n", self.invocation(self.function.id, params))
    }

    fn frames(&mut self) {
        let mut used = vec![false; self.function.frames.len()];
        self.function.operands(|operand| {
            if let Operand::Name(Name::Frame(frame)) = operand {
                used[frame.as_u32() as usize] = true;
            }
        });
        for ((id, frame), _) in self.function.frames.iter().zip(used).filter(|pair| pair.1) {
            let (name, size) =
                (Value::Name(Name::Frame(id), self.module.globals), frame.size.max(1));
            emit!(self, "{name} = alloca i8, i32 {size}, align 8");
        }
    }

    fn quote_source(&mut self, span: Span) {
        if span == Span::default() || self.source_line.range().contains(&(span.start as usize)) {
            return;
        }
        let (source, text) = (self.module.source, &mut self.text);
        let line = source.line_of(span.start);
        self.source_line = source.line_span(line);
        put!(text, "  ; line ", line, ": ", Comment(source.line(line).trim_ascii_start()), '\n');
    }

    /// Ends a block, and gives the label that each of its edges leaves from.
    fn exit(&mut self, exit: &Exit) -> Vec<Label> {
        // A φ-function tells edges apart only by their source, so some need a block to themselves.
        let shares_source = match (&exit.kind, &exit.edges[..]) {
            (ExitKind::Branch(_), [yes, no]) => yes.to == no.to,
            (kind, _) => matches!(kind, ExitKind::Switch(..)),
        };
        let detours: Vec<Option<Label>> = (exit.edges.iter())
            .map(|edge| (shares_source && !edge.args.is_empty()).then(|| self.labels(["edge"])[0]))
            .collect();
        let target = |index: usize| detours[index].unwrap_or(exit.edges[index].to.into());
        match &exit.kind {
            ExitKind::Jump => emit!(self, "br label %{}", target(0)),
            ExitKind::Branch(condition) => {
                self.quote_source(exit.span);
                let test = self.compare(*condition);
                let odds = match [0, 1].map(|edge| self.function.blocks[exit.edges[edge].to].cold) {
                    [true, false] => node::UNLIKELY,
                    [false, true] => node::LIKELY,
                    _ => "",
                };
                emit!(self, "br i1 {test}, label %{}, label %{}{odds}", target(0), target(1));
            }
            ExitKind::Switch(value, table) => {
                let value = self.int(*value);
                emit!(self, "switch i32 {value}, label %{} [", target(0));
                for (case, &edge) in table.iter().enumerate().filter(|case| *case.1 != 0) {
                    emit!(self, "  i32 {case}, label %{}", target(edge as usize));
                }
                emit!(self, "]");
            }
            ExitKind::Return(None) => emit!(self, "ret void"),
            ExitKind::Return(Some(value)) => {
                let kind = self.module.globals.signatures[self.function.id].result;
                let value = self.list(kind.map(|kind| (*value, kind)));
                emit!(self, "ret {value}");
            }
            ExitKind::TailCall(callee, args) => self.tail_call(*callee, args),
            ExitKind::Unreachable => emit!(self, "unreachable"),
        }
        let source = self.label;
        for (index, detour) in detours.iter().enumerate() {
            let Some(detour) = *detour else { continue };
            self.start(detour);
            emit!(self, "br label %{}", exit.edges[index].to);
        }
        detours.iter().map(|detour| detour.unwrap_or(source)).collect()
    }

    fn tail_call(&mut self, callee: FuncId, args: &[Operand]) {
        let call = self.invocation(callee, args.iter().copied());
        let (ours, theirs) = (self.result(self.function.id), self.result(callee));
        let tail =
            if self.function.id != FuncId::MAIN && ours == theirs { "musttail " } else { "" };
        let value = if theirs == Type::Void {
            emit!(self, "{tail}call {call}");
            Value::Nil
        } else {
            step!(self, "{tail}call {call}")
        };
        if ours == Type::Void { emit!(self, "ret void") } else { emit!(self, "ret {ours} {value}") }
    }

    fn phis(
        &self,
        block: Block,
        predecessors: &Predecessors,
        departures: &Table<Block, Vec<Label>>,
        out: &mut String,
    ) {
        for (position, &phi) in self.function.blocks[block].phis.iter().enumerate() {
            let kind = self.function.temps[phi].kind;
            let _ = write!(out, "  {} = phi {}", self.temp(phi), Type::from(kind));
            for &edge in &predecessors[block] {
                let value = self.value(self.function.edge(edge).args[position], kind);
                let _ =
                    write!(out, " [ {value}, %{} ],", departures[edge.from][edge.index as usize]);
            }
            out.pop();
            out.push('\n');
        }
    }
}
