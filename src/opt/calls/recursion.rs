//! Turns a function's tail calls of itself into a loop. `x + f(…)` and `x * f(…)` count too, with an
//! accumulator, because wrapping sums and products can be regrouped.
//!
//! Recursion that is not in tail position must overflow the stack if it never ends. So such a loop
//! counts its depth, unless it evidently ends.

use super::tail::{needs_frame, returned, tail_callee};
use crate::ir::{BinOp, Fault, Globals, Kind, RelOp, Temp};
use crate::opt::Context;
use crate::opt::analysis::Definitions;
use crate::ssa;
use crate::tac::{Block, BlockData, Condition, Edge, Exit, ExitKind, Function, Instr, Op, Operand};

/// A call of the function by itself, after which it only combines the result with other values.
struct Site {
    block: Block,
    index: usize,
    /// The operator, and the last result of applying it.
    combining: Option<(BinOp, Temp)>,
}

pub fn run(function: &mut Function, globals: &Globals, context: &Context) -> bool {
    let blocks = function.blocks.keys();
    let mut sites: Vec<Site> =
        blocks.filter_map(|block| site(function, block, globals, context)).collect();
    let operator = |site: &Site| site.combining.map(|combining| combining.0);
    let op = sites.iter().find_map(operator).filter(|_| may_accumulate(function, globals, context));
    sites.retain(|site| operator(site).is_none() || operator(site) == op);
    if sites.is_empty() {
        return false;
    }
    let counts_depth = op.is_some() && !evidently_ends(function, &sites);
    let total = op.map(|op| (op, function.new_temp(Kind::Int)));
    let depth = counts_depth.then(|| function.new_temp(Kind::Int));
    let header = make_header(function, total, depth);
    for site in sites {
        let block = if site.block == Block::ENTRY { header } else { site.block };
        let limit =
            depth.filter(|_| site.combining.is_some()).map(|at| (at, context.options.deepest));
        loop_back(
            function,
            Site { block, ..site },
            header,
            total.map(|total| total.1),
            limit,
            context,
        );
    }
    for data in function.blocks.values_mut() {
        if let (Some((op, total)), ExitKind::Return(Some(value))) = (total, &mut data.exit.kind) {
            data.instrs.push(Instr::new(
                total,
                Op::Binary(op, total.into(), *value),
                data.exit.span,
            ));
            *value = total.into();
        }
    }
    function.reorder();
    ssa::construct(function);
    true
}

fn site(function: &Function, block: Block, globals: &Globals, context: &Context) -> Option<Site> {
    let instrs = &function.blocks[block].instrs;
    let index = instrs.iter().rposition(|instr| instr.op.call().is_some())?;
    let (_, args) = instrs[index].op.call().filter(|call| call.0 == function.id)?;
    let result =
        returned(function, block).filter(|_| !needs_frame(function, function.id, args, globals))?;
    let writes = context.effects.of(&instrs[index].op).writes;
    let mut partial = instrs[index].result().map(Operand::Temp);
    let (mut combining, mut earlier) = (None::<(BinOp, Temp)>, Vec::new());
    for instr in &instrs[index + 1..] {
        let (mut reads, mut is_stale) = (0, false);
        instr.op.operands(|operand| {
            reads += usize::from(Some(operand) == partial);
            is_stale |= earlier.contains(&Some(operand));
        });
        match instr.op {
            _ if is_stale || earlier.len() > 8 => return None,
            Op::Binary(op, ..)
                if reads == 1 && op.commutes() && combining.is_none_or(|c| c.0 == op) =>
            {
                combining = Some((op, instr.result()?));
                earlier.push(std::mem::replace(&mut partial, instr.result().map(Operand::Temp)));
            }
            // These give the same before the call as after it.
            Op::Binary(..) | Op::Select(..) if reads == 0 => {}
            Op::Load(_) if reads == 0 && !context.effects.of(&instr.op).reads.meets(writes) => {}
            _ => return None,
        }
    }
    (result == partial || result.is_none() && combining.is_none()).then_some(Site {
        block,
        index,
        combining,
    })
}

/// An accumulator would take a mutual tail call out of tail position. And with no base case, the
/// stack overflows sooner than the count.
fn may_accumulate(function: &Function, globals: &Globals, context: &Context) -> bool {
    let mut callees =
        function.blocks.keys().filter_map(|block| tail_callee(function, block, globals));
    !callees.any(|callee| callee != function.id && context.effects.are_mutual(callee, function.id))
        && function.blocks.len() > 1
}

/// Whether every site is behind a test at the entry that a parameter is past a constant, and moves
/// that parameter towards it.
fn evidently_ends(function: &Function, sites: &[Site]) -> bool {
    let entry = &function.blocks[Block::ENTRY].exit;
    let ExitKind::Branch(test) = entry.kind else { return false };
    let position = function.params.iter().position(|&param| test.a == param.into());
    let (Some(position), Operand::Const(bound)) = (position, test.b) else { return false };
    let definitions = Definitions::new(function);
    let predecessors = function.predecessors();
    let dominators = crate::tac::Dominators::new(function, &predecessors);
    [(test, &entry.edges[0]), (test.negated(), &entry.edges[1])].into_iter().any(|(test, edge)| {
        sites.iter().all(|site| {
            let call = function.blocks[site.block].instrs[site.index].op.call();
            let next = call.expect("a site is a call").1[position];
            let (base, step) = definitions.linear(function, next);
            let halves = matches!(definitions.binary(function, BinOp::Div, next),
                Some((a, Operand::Const(2..))) if a == test.a && bound > 0);
            let steps = base == test.a && bound.checked_add(step).is_some();
            predecessors[edge.to].len() == 1
                && dominators.dominates(edge.to, site.block)
                && match test.op {
                    RelOp::Gt | RelOp::Ge => halves || steps && step < 0,
                    RelOp::Lt | RelOp::Le => steps && step > 0,
                    _ => false,
                }
        })
    })
}

/// Moves the entry's code to a new block, whose φ-functions are the old parameters.
fn make_header(
    function: &mut Function,
    total: Option<(BinOp, Temp)>,
    depth: Option<Temp>,
) -> Block {
    let mut body = std::mem::take(&mut function.blocks[Block::ENTRY]);
    let span = body.instrs.first().map_or(body.exit.span, |instr| instr.span);
    body.phis = std::mem::take(&mut function.params);
    function.params = body.phis.iter().map(|&phi| function.twin(phi)).collect();
    let header = function.blocks.push(body);
    let starts = total.and_then(|(op, total)| Some((total, op.identity()?))).into_iter();
    let starts = starts.chain(depth.map(|depth| (depth, 0)));
    let args = function.params.iter().map(|&param| param.into()).collect();
    function.blocks[Block::ENTRY] = BlockData {
        instrs: starts
            .map(|(temp, value)| Instr::new(temp, Op::Copy(value.into()), span))
            .collect(),
        exit: Exit::jump(Edge { to: header, args }, span),
        ..BlockData::default()
    };
    header
}

fn loop_back(
    function: &mut Function,
    site: Site,
    header: Block,
    total: Option<Temp>,
    limit: Option<(Temp, u32)>,
    context: &Context,
) {
    let data = &mut function.blocks[site.block];
    let Instr { op, span, .. } = data.instrs[site.index].clone();
    context.remark(span, || "this recursion is now a loop".into());
    // The instructions that combined the call's result now combine the total so far.
    match (site.combining, total) {
        (Some((_, last)), Some(total)) => {
            data.instrs[site.index].op = Op::Copy(total.into());
            data.instrs.push(Instr::new(total, Op::Copy(last.into()), span));
        }
        _ => drop(data.instrs.remove(site.index)),
    }
    if let Some((depth, deepest)) = limit {
        let is_shallow = Condition::new(depth, RelOp::ULe, deepest.min(i32::MAX as u32) as i32);
        data.instrs.push(Instr::new(depth, Op::Binary(BinOp::Plus, depth.into(), 1.into()), span));
        data.instrs.push(Instr::effect(Op::Check(Fault::Stack, is_shallow), span));
    }
    let args = op.call().expect("a site is a call").1.to_vec();
    data.exit = Exit::jump(Edge { to: header, args }, span);
}
