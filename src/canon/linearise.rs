//! Rewrites a tree as a list of canonical trees (section 8.1): no `SEQ` or `ESEQ`, and each `CALL`
//! or `NEW` directly under `EXP` or `MOVE(TEMP, …)`.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::ir::{Globals, Kind, Temp, Temps};
use crate::support::deep;
use crate::translate::Fragment;
use crate::tree::{Exp, ExpKind, Nodes, Stm, StmKind};

pub fn linearise<'t>(
    nodes: &'t Nodes<'t>,
    globals: &Globals,
    fragment: &mut Fragment<'t>,
) -> Vec<Stm<'t>> {
    let Fragment { temps, assigned, body, .. } = fragment;
    let mut lineariser = Lineariser { nodes, globals, temps, assigned, out: Vec::new() };
    lineariser.do_stm(body);
    lineariser.out.into_iter().flatten().collect()
}

struct Lineariser<'a, 't> {
    nodes: &'t Nodes<'t>,
    globals: &'a Globals,
    temps: &'a mut Temps,
    assigned: &'a SecondaryMap<Temp, bool>,
    /// The statements so far, with gaps that `reorder` left and did not need.
    out: Vec<Option<Stm<'t>>>,
}

impl<'t> Lineariser<'_, 't> {
    fn do_stm(&mut self, stm: &Stm<'t>) {
        let at = self.nodes.at(stm.span);
        let canonical = match stm.kind {
            StmKind::Seq(stms) => return deep(|| stms.iter().for_each(|stm| self.do_stm(stm))),
            StmKind::Jump(_) | StmKind::Label(_) => *stm,
            StmKind::Move(&destination @ Exp { kind: ExpKind::Temp(_), .. }, source) => {
                at.assign(destination, self.do_root(source))
            }
            StmKind::Move(&destination, source) => at.assign(destination, self.do_exp(source)),
            StmKind::Exp(exp) => match self.do_root(exp) {
                call @ Exp { kind: ExpKind::Call(..), .. } => at.discard(call),
                _ => return,
            },
            StmKind::Cjump(op, a, b, yes, no) => {
                let operands = self.reorder(&[*a, *b]);
                at.cjump(op, operands[0], operands[1], yes, no)
            }
            StmKind::Check(fault, op, a, b) => {
                let operands = self.reorder(&[*a, *b]);
                at.check(fault, op, operands[0], operands[1])
            }
        };
        self.out.push(Some(canonical));
    }

    /// Emits an expression's statements and returns the rest, which may be a `CALL` or a `NEW`.
    fn do_root(&mut self, exp: &Exp<'t>) -> Exp<'t> {
        let at = self.nodes.at(exp.span);
        if let ExpKind::Const(_) | ExpKind::Name(_) | ExpKind::Temp(_) = exp.kind {
            return *exp;
        }
        deep(|| match exp.kind {
            ExpKind::Binop(op, a, b) => {
                let operands = self.reorder(&[*a, *b]);
                at.binop(op, operands[0], operands[1])
            }
            ExpKind::Mem(address, place) => at.mem(self.do_exp(address), place),
            ExpKind::Call(callee, args) => at.call(callee, &self.reorder(args)),
            ExpKind::New(record, fields) => at.record(record, &self.reorder(fields)),
            ExpKind::Eseq(stm, exp) => {
                self.do_stm(stm);
                self.do_root(exp)
            }
            _ => *exp,
        })
    }

    /// Emits an expression's statements and calls, and returns the rest, which has no effects.
    fn do_exp(&mut self, exp: &Exp<'t>) -> Exp<'t> {
        let rest = self.do_root(exp);
        if let ExpKind::Call(..) | ExpKind::New(..) = rest.kind {
            let (save, temp) = self.save(rest);
            self.out.push(Some(save));
            return temp;
        }
        rest
    }

    /// Pulls the statements out of a list of operands. An operand that a later one's statements
    /// could change is saved in a temp before they run.
    fn reorder(&mut self, exps: &[Exp<'t>]) -> SmallVec<[Exp<'t>; 4]> {
        let mut operands = SmallVec::<[Exp; 4]>::new();
        let mut gaps = SmallVec::<[usize; 4]>::new();
        for exp in exps {
            operands.push(self.do_exp(exp));
            gaps.push(self.out.len());
            self.out.push(None);
        }
        for (operand, gap) in operands.iter_mut().zip(gaps).rev() {
            if gap + 1 == self.out.len() {
                self.out.pop();
            } else if !self.commutes(operand) {
                let (save, temp) = self.save(*operand);
                (self.out[gap], *operand) = (Some(save), temp);
            }
        }
        operands
    }

    /// Whether no statement can change this expression's value.
    fn commutes(&self, exp: &Exp) -> bool {
        match exp.kind {
            ExpKind::Const(_) | ExpKind::Name(_) => true,
            ExpKind::Temp(temp) => !self.assigned[temp],
            _ => false,
        }
    }

    fn save(&mut self, exp: Exp<'t>) -> (Stm<'t>, Exp<'t>) {
        let kind = match exp.kind {
            ExpKind::Temp(temp) => self.temps[temp].kind,
            ExpKind::Mem(_, place) => self.globals.width(place).kind(),
            ExpKind::Call(callee, _) => callee.result(self.globals).unwrap_or(Kind::Int),
            ExpKind::New(..) => Kind::Pointer,
            _ => Kind::Int,
        };
        let at = self.nodes.at(exp.span);
        let temp = at.temp(self.temps.push(kind.into()));
        (at.assign(temp, exp), temp)
    }
}
