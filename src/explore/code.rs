//! Records three-address code.

use super::model::{Block, Code, Line};
use crate::ir::{Globals, Temp};
use crate::source::Span;
use crate::tac::{self, ExitKind, Function, Loops, Operand, Printer};

pub fn record(globals: &Globals, function: &Function) -> Code {
    let loops = Loops::new(function, &function.predecessors());
    let header = |id| loops.all[id].header.as_u32();
    let blocks = function.blocks.iter().map(|(block, data)| Block {
        successors: data.successors().map(|next| next.as_u32()).collect(),
        branches: matches!(data.exit.kind, ExitKind::Branch(_)),
        header: loops.around(block).map(header),
        depth: loops.depth(block),
        outer: loops.headed_by(block).and_then(|id| loops.all[id].parent).map(header),
        cold: data.cold,
    });
    Code { lines: lines(globals, function, function.blocks.keys()), blocks: blocks.collect() }
}

/// The blocks in this order, each after its label.
pub fn lines(
    globals: &Globals,
    function: &Function,
    order: impl IntoIterator<Item = tac::Block>,
) -> Vec<Line> {
    let (printer, predecessors) = (Printer { globals, function }, function.predecessors());
    let name = |temp| globals.show_temp(&function.temps, temp);
    let line = |text, span, result: Option<Temp>, operands: Vec<Operand>| Line {
        values: result
            .into_iter()
            .chain(operands.iter().filter_map(|o| o.temp()))
            .map(name)
            .collect(),
        defines: result.map(name),
        ..Line::new(text, span)
    };
    let mut lines = Vec::new();
    for block in order {
        let data = &function.blocks[block];
        lines.push(Line::label(block));
        for (index, &phi) in data.phis.iter().enumerate() {
            let args = predecessors[block].iter().map(|&edge| function.edge(edge).args[index]);
            let text = printer.phi(block, index, &predecessors);
            lines.push(line(text, Span::default(), Some(phi), args.collect()));
        }
        for instr in &data.instrs {
            let mut operands = Vec::new();
            instr.op.operands(|operand| operands.push(operand));
            lines.push(line(printer.instr(instr), instr.span, instr.result(), operands));
        }
        let mut operands = Vec::new();
        data.exit.kind.operands(|operand| operands.push(operand));
        lines.push(line(printer.exit(&data.exit), data.exit.span, None, operands));
    }
    lines
}
