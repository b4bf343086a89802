//! Where each temp is defined. It stays right while instructions keep their positions.

use crate::ir::{BinOp, Temp};
use crate::tac::{Block, Function, Op, Operand, Table};

/// A block, and a position among its instructions; `None` for a parameter or a φ-function.
pub struct Definitions(Table<Temp, (Block, Option<u32>)>);

impl Definitions {
    pub fn new(function: &Function) -> Self {
        let mut sites = function.per_temp((Block::ENTRY, None));
        for (block, data) in function.blocks.iter() {
            data.phis.iter().for_each(|&phi| sites[phi] = (block, None));
            for (index, instr) in data.instrs.iter().enumerate() {
                instr.result().into_iter().for_each(|dst| sites[dst] = (block, Some(index as u32)));
            }
        }
        Self(sites)
    }

    /// Constants, and temps made since the analysis, count as defined at the entry.
    pub fn block(&self, operand: Operand) -> Block {
        operand.temp().and_then(|temp| self.0.get(temp)).map_or(Block::ENTRY, |site| site.0)
    }

    pub fn op<'f>(&self, function: &'f Function, operand: Operand) -> Option<&'f Op> {
        let &(block, index) = self.0.get(operand.temp()?)?;
        Some(&function.blocks[block].instrs[index? as usize].op)
    }

    /// The operands of its definition, if that applies this operator.
    pub fn binary(
        &self,
        function: &Function,
        op: BinOp,
        of: Operand,
    ) -> Option<(Operand, Operand)> {
        match *self.op(function, of)? {
            Op::Binary(found, a, b) if found == op => Some((a, b)),
            _ => None,
        }
    }

    /// Writes an operand as `base + constant`.
    pub fn linear(&self, function: &Function, operand: Operand) -> (Operand, i32) {
        match self.binary(function, BinOp::Plus, operand) {
            Some((base, Operand::Const(offset))) => (base, offset),
            _ => (operand, 0),
        }
    }

    /// The dividend and divisor, if `a - product` has the form `a - a / b * b`, which is how Tiger
    /// programs spell a remainder.
    pub fn remainder(&self, function: &Function, op: &Op) -> Option<Remainder> {
        let Op::Binary(BinOp::Minus, dividend, product) = *op else { return None };
        let (x, y) = self.binary(function, BinOp::Mul, product)?;
        [(x, y), (y, x)].into_iter().find_map(|(quotient, divisor)| {
            match *self.op(function, quotient)? {
                Op::Binary(op @ (BinOp::Div | BinOp::UDiv), a, b)
                    if (a, b) == (dividend, divisor) =>
                {
                    let op = if op == BinOp::Div { BinOp::Rem } else { BinOp::URem };
                    Some(Remainder { op, dividend, divisor, quotient, product })
                }
                _ => None,
            }
        })
    }
}

pub struct Remainder {
    pub op: BinOp,
    pub dividend: Operand,
    pub divisor: Operand,
    pub quotient: Operand,
    pub product: Operand,
}
