//! Checks what every pass may assume of three-address code, and must leave true:
//!
//! - blocks are reachable and in an order where an edge goes back only to a dominator;
//! - each exit has the right number of edges, and each edge an argument for every φ-function;
//! - ints, pointers and vectors are not mixed up;
//! - in SSA form, each temp has one definition, which dominates its uses.

use anyhow::{Context, Result, ensure};

use super::{Block, Dominators, ExitKind, Function, Instr, Op, Operand, Printer};
use crate::ir::{Globals, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Plain,
    Ssa,
}

pub fn verify(globals: &Globals, function: &Function, form: Form) -> Result<()> {
    let predecessors = function.predecessors();
    ensure!(predecessors[Block::ENTRY].is_empty(), "an edge goes to the entry");
    for block in function.blocks.keys().skip(1) {
        let reached = predecessors[block].iter().any(|edge| edge.from < block);
        ensure!(reached, "{block} is unreachable or out of order");
    }
    let dominators = Dominators::new(function, &predecessors);
    for (block, data) in function.blocks.iter() {
        ensure!(form == Form::Ssa || data.phis.is_empty(), "{block} has a φ outside SSA form");
        exit(globals, function, block, &dominators)?;
        for instr in &data.instrs {
            let text = || Printer { globals, function }.instr(instr);
            kinds(globals, function, instr).with_context(|| format!("in {block}: {}", text()))?;
        }
    }
    if form == Form::Ssa { single_assignment(function, &dominators) } else { Ok(()) }
}

fn fits(function: &Function, operand: Operand, kind: Kind) -> bool {
    function.kind(operand) == kind || (operand == Operand::Const(0) && kind == Kind::Pointer)
}

fn exit(globals: &Globals, function: &Function, block: Block, tree: &Dominators) -> Result<()> {
    let exit = &function.blocks[block].exit;
    let result = globals.signatures[function.id].result;
    let well_formed = match &exit.kind {
        ExitKind::Jump => exit.edges.len() == 1,
        ExitKind::Branch(_) => exit.edges.len() == 2,
        ExitKind::Switch(_, table) => table.iter().all(|&edge| (edge as usize) < exit.edges.len()),
        ExitKind::Return(Some(value)) => result.is_some_and(|kind| fits(function, *value, kind)),
        ExitKind::Return(None) => result.is_none(),
        ExitKind::TailCall(..) | ExitKind::Unreachable => exit.edges.is_empty(),
    };
    ensure!(well_formed, "{block} has a malformed exit");
    for edge in &exit.edges {
        let (to, phis) = (edge.to, &function.blocks[edge.to].phis);
        ensure!(to > block || tree.dominates(to, block), "{block} jumps into the loop at {to}");
        ensure!(edge.args.len() == phis.len(), "{block} gives {to} the wrong number of arguments");
        for (&arg, &phi) in edge.args.iter().zip(phis) {
            ensure!(
                fits(function, arg, function.temps[phi].kind),
                "{block} gives {phi} a wrong kind"
            );
        }
    }
    Ok(())
}

fn kinds(globals: &Globals, function: &Function, instr: &Instr) -> Result<()> {
    let result = instr.result().map(|dst| function.temps[dst].kind);
    let is = |operand: &Operand, kind| fits(function, *operand, kind);
    let like_result = |operand| result.is_some_and(|kind| is(operand, kind));
    let right = match &instr.op {
        Op::Copy(a) => like_result(a),
        Op::Select(_, a, b) => like_result(a) && like_result(b),
        Op::Binary(_, a, b) => {
            result != Some(Kind::Pointer) && like_result(a) && (like_result(b) || is(b, Kind::Int))
        }
        Op::Load(address) => {
            [Some(globals.width(address.place).kind()), Some(Kind::Vector)].contains(&result)
                && is(&address.base, Kind::Pointer)
                && is(&address.index, Kind::Int)
        }
        Op::Store(address, value) => {
            (is(value, globals.width(address.place).kind()) || is(value, Kind::Vector))
                && is(&address.base, Kind::Pointer)
                && !address.place.is_immutable()
        }
        Op::New(record, values) => {
            let fields = globals.records[*record].fields.iter();
            fields.len() == values.len()
                && fields.zip(values).all(|(field, value)| is(value, globals.width(field.0).kind()))
        }
        Op::Call(callee, _) => result.is_none() || result == callee.result(globals),
        Op::Spread(first, _) => result == Some(Kind::Vector) && is(first, Kind::Int),
        Op::Reduce(_, vector) => result == Some(Kind::Int) && is(vector, Kind::Vector),
        Op::HasVectors => result == Some(Kind::Int),
        Op::Check(..) | Op::Forget(_) | Op::EndVectors => result.is_none(),
    };
    ensure!(right, "an operand or the result has the wrong kind");
    Ok(())
}

fn single_assignment(function: &Function, dominators: &Dominators) -> Result<()> {
    let mut homes = function.per_temp(None);
    function.params.iter().for_each(|&param| homes[param] = Some(Block::ENTRY));
    // Definitions come before their uses in this order, so each is seen in time or is misplaced.
    for (block, data) in function.blocks.iter() {
        let mut stray = None;
        let mut read = |homes: &super::Table<_, Option<Block>>, operand: Operand| {
            let defined = |&temp: &_| homes[temp].is_some_and(|at| dominators.dominates(at, block));
            stray = stray.or(operand.temp().filter(|temp| !defined(temp)));
        };
        for &phi in &data.phis {
            ensure!(homes[phi].replace(block).is_none(), "{phi} is defined twice");
        }
        for instr in &data.instrs {
            instr.op.operands(|operand| read(&homes, operand));
            if let Some(dst) = instr.result() {
                ensure!(homes[dst].replace(block).is_none(), "{dst} is defined twice");
            }
        }
        data.exit.operands(|operand| read(&homes, operand));
        if let Some(temp) = stray {
            anyhow::bail!("{block} uses {temp} where no definition dominates");
        }
    }
    Ok(())
}
