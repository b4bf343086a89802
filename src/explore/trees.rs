//! Records IR trees, with the form that the translator gave each expression of the source.

use std::cell::RefCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::mem::discriminant;

use rustc_hash::FxHashMap;

use super::model::{NodeKind, TreeNode, known};
use crate::translate::FormName;
use crate::tree::{Caption, Exp, ExpKind, Node, Printer, Stm, StmKind};

/// The roots of the trees that were an Ex, an Nx or a Cx.
#[derive(Default)]
pub struct Forms(RefCell<FxHashMap<u64, FormName>>);

/// A root is copied when it becomes a child, so its address does not tell it apart. That of its
/// first child does, and a leaf has its span and its kind.
fn identity(node: Node) -> u64 {
    let first_child = match node.children().first() {
        Some(&Node::Exp(exp)) => std::ptr::from_ref(exp).addr(),
        Some(&Node::Stm(stm)) => std::ptr::from_ref(stm).addr(),
        None => 0,
    };
    let shape = match node {
        Node::Exp(exp) => Ok(discriminant(&exp.kind)),
        Node::Stm(stm) => Err(discriminant(&stm.kind)),
    };
    BuildHasherDefault::<DefaultHasher>::new().hash_one((node.span(), shape, first_child))
}

impl Forms {
    pub fn note(&self, form: FormName, root: Node) {
        self.0.borrow_mut().entry(identity(root)).or_insert(form);
    }
}

/// One tree for each statement.
pub fn record(stms: &[Stm], printer: &Printer, forms: &Forms) -> Vec<TreeNode> {
    let forms = forms.0.borrow();
    let mut nodes: Vec<TreeNode> = Vec::new();
    let mut work: Vec<_> = stms.iter().rev().map(|stm| (None, Node::Stm(stm))).collect();
    while let Some((parent, node)) = work.pop() {
        let Caption { name, before, after } = printer.caption(node);
        let (name, operand) = name.split_once(' ').unwrap_or((&name, ""));
        let before = before.as_deref().map(|before| before.trim_start_matches("NAME "));
        let after = after.map(|labels| format!("→ {labels}"));
        let detail = [Some(operand), before, after.as_deref()].into_iter().flatten();
        let detail = detail.collect::<Vec<_>>().join(" ").trim_start().to_owned();
        let children = node.children();
        let kind = match node {
            Node::Stm(_) => NodeKind::Statement,
            Node::Exp(_) if children.is_empty() => NodeKind::Leaf,
            Node::Exp(_) => NodeKind::Expression,
        };
        let is_temp = matches!(node, Node::Exp(Exp { kind: ExpKind::Temp(_), .. }));
        let value = is_temp.then(|| detail.clone());
        let is_target =
            parent.is_some_and(|at: usize| at + 1 == nodes.len() && nodes[at].name == "MOVE");
        work.extend(children.into_iter().rev().map(|child| (Some(nodes.len()), child)));
        nodes.push(TreeNode {
            parent,
            name: name.into(),
            detail,
            kind,
            list: matches!(node, Node::Stm(Stm { kind: StmKind::Seq(_), .. })),
            tag: forms.get(&identity(node)).map(|form| format!("{form:?}")),
            span: known(node.span()),
            defines: value.clone().filter(|_| is_target),
            values: value.into_iter().collect(),
            ..TreeNode::default()
        });
    }
    nodes
}
