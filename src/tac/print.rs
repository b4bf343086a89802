//! Prints three-address code.

use std::fmt::{self, Display, Write};

use super::{
    Address, Block, Condition, Exit, ExitKind, Function, Instr, Op, Operand, Predecessors,
};
use crate::ir::{BinOp, Globals, Name, Temp};

pub struct Printer<'a> {
    pub globals: &'a Globals,
    pub function: &'a Function,
}

impl Printer<'_> {
    /// Appends the function, with its blocks in this order.
    pub fn print(&self, order: impl IntoIterator<Item = Block>, out: &mut String) {
        let _ = writeln!(out, "{}", self.heading());
        let predecessors = self.function.predecessors();
        for block in order {
            let data = &self.function.blocks[block];
            let _ = writeln!(out, "{block}:{}", if data.cold { "  # cold" } else { "" });
            let phis = (0..data.phis.len()).map(|index| self.phi(block, index, &predecessors));
            let instrs = data.instrs.iter().map(|instr| self.instr(instr));
            for line in phis.chain(instrs).chain([self.exit(&data.exit)]) {
                out.extend(["    ", &line, "\n"]);
            }
        }
    }

    pub fn heading(&self) -> String {
        let params: Vec<Operand> = self.function.params.iter().map(|&temp| temp.into()).collect();
        format!(
            "function {}({})",
            self.globals.signatures[self.function.id].label,
            self.list(&params)
        )
    }

    pub fn phi(&self, block: Block, index: usize, predecessors: &Predecessors) -> String {
        let args = predecessors[block].iter().map(|&edge| {
            format!("{}: {}", edge.from, self.operand(self.function.edge(edge).args[index]))
        });
        let dst = self.temp(self.function.blocks[block].phis[index]);
        format!("{dst} = φ({})", args.collect::<Vec<_>>().join(", "))
    }

    pub fn instr(&self, instr: &Instr) -> String {
        let show = |operand: &Operand| self.operand(*operand);
        let op = match &instr.op {
            Op::Copy(a) => show(a).to_string(),
            Op::Binary(op @ (BinOp::MulHigh(shift) | BinOp::UMulHigh(shift)), a, b) => {
                format!("{} {} {} >> {shift}", show(a), op.symbol(), show(b))
            }
            Op::Binary(op, a, b) => format!("{} {} {}", show(a), op.symbol(), show(b)),
            Op::Select(test, a, b) => {
                format!("if {} then {} else {}", self.condition(test), show(a), show(b))
            }
            Op::Load(address) => self.address(address).to_string(),
            Op::Store(address, value) => format!("{} = {}", self.address(address), show(value)),
            Op::Check(fault, test) => format!("check<{}> {}", fault.name(), self.condition(test)),
            Op::New(record, fields) => {
                format!("new {}{{{}}}", self.globals.records[*record].name, self.list(fields))
            }
            Op::Call(callee, args) => {
                format!("{}({})", self.globals.show_callee(*callee), self.list(args))
            }
            Op::Forget(place) => format!("forget {}", self.globals.places[*place].name),
            Op::HasVectors => "has vectors".into(),
            Op::Spread(first, step) => format!("spread {} by {step}", show(first)),
            Op::Reduce(op, vector) => format!("reduce {} by {}", show(vector), op.symbol()),
            Op::EndVectors => "end vectors".into(),
        };
        match instr.result() {
            Some(dst) => format!("{} = {op}", self.temp(dst)),
            None => op,
        }
    }

    pub fn exit(&self, exit: &Exit) -> String {
        let target = |index: usize| exit.edges[index].to;
        match &exit.kind {
            ExitKind::Jump => format!("goto {}", target(0)),
            ExitKind::Branch(test) => {
                format!("if {} goto {} else {}", self.condition(test), target(0), target(1))
            }
            ExitKind::Switch(value, table) => {
                let table: Vec<_> = table.iter().map(|&i| target(i as usize).to_string()).collect();
                format!("switch {} [{}] else {}", self.operand(*value), table.join(" "), target(0))
            }
            ExitKind::Return(None) => "return".into(),
            ExitKind::Return(Some(value)) => format!("return {}", self.operand(*value)),
            ExitKind::TailCall(callee, args) => {
                format!("tail call {}({})", self.globals.signatures[*callee].label, self.list(args))
            }
            ExitKind::Unreachable => "unreachable".into(),
        }
    }

    fn temp(&self, temp: Temp) -> impl Display {
        self.globals.temp_name(&self.function.temps, temp)
    }

    fn operand(&self, operand: Operand) -> impl Display {
        fmt::from_fn(move |f| match operand {
            Operand::Temp(temp) => self.temp(temp).fmt(f),
            Operand::Const(value) => value.fmt(f),
            Operand::Name(name) => f.write_str(&self.globals.show_name(name)),
        })
    }

    fn list(&self, operands: &[Operand]) -> impl Display {
        fmt::from_fn(move |f| {
            operands.iter().enumerate().try_for_each(|(position, &operand)| {
                write!(f, "{}{}", if position > 0 { ", " } else { "" }, self.operand(operand))
            })
        })
    }

    fn condition(&self, &Condition { op, a, b }: &Condition) -> impl Display {
        fmt::from_fn(move |f| write!(f, "{} {} {}", self.operand(a), op.symbol(), self.operand(b)))
    }

    fn address(&self, &Address { base, index, offset, place }: &Address) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "M<{}>", self.globals.places[place].name)?;
            if let Operand::Name(Name::Static(_)) = base {
                return Ok(());
            }
            write!(f, "[{}", self.operand(base))?;
            if index != Operand::Const(0) {
                write!(f, " + {} * {}", self.operand(index), self.globals.size_of(place))?;
            }
            if offset != 0 {
                write!(f, " + {offset}")?;
            }
            f.write_str("]")
        })
    }
}
