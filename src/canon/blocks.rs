//! Cuts canonical trees into basic blocks (section 8.2), and flattens each tree to three-address code.

use cranelift_entity::SecondaryMap;

use crate::ir::{BinOp, Callee, Globals, Kind, Place, Runtime};
use crate::source::Span;
use crate::support::deep;
use crate::tac::{
    Address, Block, BlockData, Condition, Exit, ExitKind, FrameObject, Function, Instr, Op, Operand,
};
use crate::translate::Fragment;
use crate::tree::{Exp, ExpKind, Label, Stm, StmKind};

pub fn basic_blocks(globals: &Globals, fragment: Fragment, stms: &[Stm]) -> Function {
    let Fragment { id, frame, result, temps, .. } = fragment;
    let mut function = Function::new(id, frame.arguments, temps);
    function.frames.push(FrameObject { owner: id, size: frame.size });
    let current = Some(function.blocks.push(BlockData::default()));
    let mut builder = Flattener { globals, function, blocks: SecondaryMap::new(), current };
    for stm in stms {
        builder.stm(stm);
    }
    let end = globals.signatures[id].span.end;
    let span = Span { start: end.saturating_sub(1), end };
    builder.finish(Exit::leave(ExitKind::Return(result.map(Operand::Temp)), span));
    builder.function.reorder();
    builder.function
}

struct Flattener<'a> {
    globals: &'a Globals,
    function: Function,
    blocks: SecondaryMap<Label, Option<Block>>,
    /// None between a jump and the next label, where code cannot be reached.
    current: Option<Block>,
}

impl Flattener<'_> {
    fn block(&mut self, label: Label) -> Block {
        *self.blocks[label].get_or_insert_with(|| self.function.blocks.push(BlockData::default()))
    }

    fn finish(&mut self, exit: Exit) {
        if let Some(block) = self.current.take() {
            self.function.blocks[block].exit = exit;
        }
    }

    fn emit(&mut self, instr: Instr) {
        if let Some(block) = self.current {
            self.function.blocks[block].instrs.push(instr);
        }
    }

    fn stm(&mut self, stm: &Stm) {
        let span = stm.span;
        match stm.kind {
            StmKind::Label(label) | StmKind::Jump(label) => {
                let block = self.block(label);
                self.finish(Exit::jump(block.into(), span));
                self.current = matches!(stm.kind, StmKind::Label(_)).then_some(block);
            }
            StmKind::Cjump(op, a, b, yes, no) => {
                let condition = Condition { op, a: self.operand(a), b: self.operand(b) };
                let (yes, no) = (self.block(yes), self.block(no));
                self.finish(Exit::branch(condition, yes.into(), no.into(), span));
            }
            StmKind::Check(fault, op, a, b) => {
                let condition = Condition { op, a: self.operand(a), b: self.operand(b) };
                self.emit(Instr::effect(Op::Check(fault, condition), span));
            }
            StmKind::Move(&Exp { kind: ExpKind::Temp(temp), .. }, source) => {
                let op = self.op(source);
                match op {
                    // `var x := procedure()` is legal, and nothing can observe x.
                    Op::Call(callee, _) if callee.result(self.globals).is_none() => {
                        self.emit(Instr::effect(op, source.span));
                        self.emit(Instr::new(temp, Op::Copy(Operand::Const(0)), span));
                    }
                    Op::Copy(_) => self.emit(Instr::new(temp, op, span)),
                    _ => self.emit(Instr::new(temp, op, source.span)),
                }
            }
            StmKind::Move(&Exp { kind: ExpKind::Mem(address, place), .. }, source) => {
                let value = self.operand(source);
                let address = self.address(address, place);
                self.emit(Instr::effect(Op::Store(address, value), span));
            }
            StmKind::Exp(call) => {
                let op = self.op(call);
                let exits = matches!(op, Op::Call(Callee::Runtime(Runtime::Exit), _));
                self.emit(Instr::effect(op, call.span));
                if exits {
                    self.finish(Exit::leave(ExitKind::Unreachable, span));
                }
            }
            StmKind::Move(..) | StmKind::Seq(_) => unreachable!("not a canonical tree"),
        }
    }

    /// The operation at the root of a tree, after code for its subtrees.
    fn op(&mut self, exp: &Exp) -> Op {
        match exp.kind {
            ExpKind::Const(value) => Op::Copy(Operand::Const(value)),
            ExpKind::Name(name) => Op::Copy(Operand::Name(name)),
            ExpKind::Temp(temp) => Op::Copy(Operand::Temp(temp)),
            ExpKind::Binop(op, a, b) => deep(|| Op::Binary(op, self.operand(a), self.operand(b))),
            ExpKind::Mem(address, place) => deep(|| Op::Load(self.address(address, place))),
            ExpKind::Call(callee, args) => {
                Op::Call(callee, args.iter().map(|arg| self.operand(arg)).collect())
            }
            ExpKind::New(record, fields) => {
                Op::New(record, fields.iter().map(|field| self.operand(field)).collect())
            }
            ExpKind::Eseq(..) => unreachable!("not a canonical tree"),
        }
    }

    fn operand(&mut self, exp: &Exp) -> Operand {
        let op = self.op(exp);
        let kind = match op {
            Op::Copy(operand) => return operand,
            Op::Load(address) => self.globals.width(address.place).kind(),
            _ => Kind::Int,
        };
        let temp = self.function.new_temp(kind);
        self.emit(Instr::new(temp, op, exp.span));
        temp.into()
    }

    /// Keeps an address in its parts, so that no temp ever points outside its object.
    fn address(&mut self, exp: &Exp, place: Place) -> Address {
        let (exp, offset) = match exp.kind {
            ExpKind::Binop(BinOp::Plus, rest, &Exp { kind: ExpKind::Const(offset), .. }) => {
                (rest, offset)
            }
            _ => (exp, 0),
        };
        match exp.kind {
            ExpKind::Binop(_, base, &Exp { kind: ExpKind::Binop(BinOp::Mul, index, _), .. }) => {
                Address { base: self.operand(base), index: self.operand(index), offset, place }
            }
            _ => Address::field(self.operand(exp), offset, place),
        }
    }
}
