//! Records abstract syntax, under the names of chapter 4's constructors.

use super::model::{NodeKind, TreeNode};
use crate::semant::{Analysis, TypeId};
use crate::source::Span;
use crate::support::deep;
use crate::syntax::ast::{Dec, Exp, ExpKind, Field, FunDec, Name, Ty, TypeDec, VarDec};
use crate::syntax::quote;

/// The tree of the whole program, with types if there is an analysis.
pub fn whole(ast: &Exp, analysis: Option<&Analysis>) -> Vec<TreeNode> {
    let mut recorder = Recorder { analysis, nodes: Vec::new() };
    recorder.exp(None, ast);
    recorder.nodes
}

/// Cuts a program's tree into the program's own and each function's, in the order of the source.
/// A function also stays as a leaf in the tree around it.
pub fn split(nodes: Vec<TreeNode>) -> Vec<Vec<TreeNode>> {
    let mut trees = vec![Vec::new()];
    // For each node, the tree that its children belong to and its position there.
    let mut homes: Vec<(usize, usize)> = Vec::with_capacity(nodes.len());
    for node in nodes {
        let home = node.parent.map(|parent| homes[parent]);
        let tree = home.map_or(0, |home| home.0);
        if node.name == FUNCTION {
            homes.push((trees.len(), 0));
            trees.push(vec![TreeNode { parent: None, ..node.clone() }]);
        } else {
            homes.push((tree, trees[tree].len()));
        }
        trees[tree].push(TreeNode { parent: home.map(|home| home.1), ..node });
    }
    trees
}

const FUNCTION: &str = "fundec";

struct Recorder<'a> {
    analysis: Option<&'a Analysis<'a>>,
    nodes: Vec<TreeNode>,
}

fn typed(name: Name, ty: Option<Name>) -> String {
    ty.map_or(name.text().into(), |ty| format!("{}: {}", name.text(), ty.text()))
}

impl Recorder<'_> {
    fn add(&mut self, parent: Option<usize>, name: &str, detail: String, span: Span) -> usize {
        let (name, kind) = (name.into(), NodeKind::Declaration);
        let node = TreeNode { parent, name, detail, kind, span: Some(span), ..TreeNode::default() };
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn exp(&mut self, parent: Option<usize>, exp: &Exp) {
        let none = String::new;
        let (name, detail, children) = match exp.kind {
            ExpKind::Nil => ("NilExp", none(), vec![]),
            ExpKind::Break => ("BreakExp", none(), vec![]),
            ExpKind::Error => ("ErrorExp", none(), vec![]),
            ExpKind::Int(value) => ("IntExp", value.to_string(), vec![]),
            ExpKind::String(bytes) => ("StringExp", quote(bytes), vec![]),
            ExpKind::Var(name) => ("SimpleVar", name.text().into(), vec![]),
            ExpKind::Field { record, field } => ("FieldVar", field.text().into(), vec![record]),
            ExpKind::Subscript { array, index } => ("SubscriptVar", none(), vec![array, index]),
            ExpKind::Call { func, args } => ("CallExp", func.text().into(), args.to_vec()),
            ExpKind::Negate(operand) => ("NegateExp", none(), vec![operand]),
            ExpKind::Op { left, oper, right, .. } => {
                ("OpExp", oper.spelling().into(), vec![left, right])
            }
            ExpKind::Record { ty, .. } => ("RecordExp", ty.text().into(), vec![]),
            ExpKind::Array { ty, size, init } => ("ArrayExp", ty.text().into(), vec![size, init]),
            ExpKind::Seq(items) => ("SeqExp", none(), items.to_vec()),
            ExpKind::Assign { target, value } => ("AssignExp", none(), vec![target, value]),
            ExpKind::If { test, then, otherwise } => {
                ("IfExp", none(), [test, then].into_iter().chain(otherwise).collect())
            }
            ExpKind::While { test, body } => ("WhileExp", none(), vec![test, body]),
            ExpKind::For { index, high, body } => {
                ("ForExp", index.name.text().into(), vec![index.init, high, body])
            }
            ExpKind::Let { body, .. } => ("LetExp", none(), vec![body]),
        };
        let this = self.add(parent, name, detail, exp.span);
        let node = &mut self.nodes[this];
        node.list = matches!(exp.kind, ExpKind::Let { .. } | ExpKind::Seq([_, _, ..]));
        node.kind = NodeKind::Expression;
        match self.analysis.map(|analysis| (analysis, analysis.type_of(exp))) {
            Some((_, TypeId::UNIT)) => node.kind = NodeKind::Statement,
            Some((analysis, ty)) => node.tag = Some(analysis.ty(ty).name().into()),
            None => {}
        }
        if let (ExpKind::Var(_), Some(analysis)) = (exp.kind, self.analysis) {
            node.declared = Some(analysis.variable(analysis.variable_of(exp)).span);
        }
        deep(|| {
            match exp.kind {
                ExpKind::Let { decs, .. } => decs.iter().for_each(|dec| self.dec(this, dec)),
                ExpKind::Record { fields, .. } => {
                    for (name, value) in fields {
                        let span = name.span.to(value.span);
                        let field = self.add(Some(this), "efield", name.text().into(), span);
                        self.exp(Some(field), value);
                    }
                }
                _ => {}
            }
            children.into_iter().for_each(|child| self.exp(Some(this), child));
        });
    }

    fn dec(&mut self, parent: usize, dec: &Dec) {
        let mut group = |name, first: Span, last| {
            let group = self.add(Some(parent), name, String::new(), first.to(last));
            self.nodes[group].list = true;
            group
        };
        match *dec {
            Dec::Var(&VarDec { name, ty, init, span, .. }) => {
                let this = self.add(Some(parent), "VarDec", typed(name, ty), span);
                self.exp(Some(this), init);
            }
            Dec::Types(decs) => {
                let group = group("TypeDec", decs[0].span, decs[decs.len() - 1].span);
                decs.iter().for_each(|dec| self.type_dec(group, dec));
            }
            Dec::Functions(decs) => {
                let group = group("FunctionDec", decs[0].span, decs[decs.len() - 1].span);
                decs.iter().for_each(|dec| self.function(group, dec));
            }
        }
    }

    fn type_dec(&mut self, group: usize, &TypeDec { name, ty, span }: &TypeDec) {
        let (constructor, detail, fields) = match ty {
            Ty::Name(other) => ("NameTy", format!("{} = {}", name.text(), other.text()), &[][..]),
            Ty::Array(element) => {
                ("ArrayTy", format!("{} of {}", name.text(), element.text()), &[][..])
            }
            Ty::Record(fields) => ("RecordTy", name.text().into(), fields),
        };
        let this = self.add(Some(group), constructor, detail, span);
        fields.iter().for_each(|field| self.field(this, field));
    }

    fn function(&mut self, group: usize, dec: &FunDec) {
        let this = self.add(Some(group), FUNCTION, typed(dec.name, dec.result), dec.span);
        self.nodes[this].list = true;
        dec.params.iter().for_each(|(_, param)| self.field(this, param));
        self.exp(Some(this), dec.body);
    }

    fn field(&mut self, parent: usize, &Field { name, ty }: &Field) {
        self.add(Some(parent), "field", typed(name, Some(ty)), name.span.to(ty.span));
    }
}
