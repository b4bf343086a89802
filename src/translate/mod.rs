//! Translation of a checked program to IR trees (chapters 6 and 7).
//!
//! Leaves one [`Fragment`] for each function, and the [`Globals`] that they share.

mod control;
mod data;
mod entries;
mod expressions;
mod forms;
mod frame;
mod library;
mod watcher;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;

pub use entries::TopLevel;
pub use frame::{Access, Frame};
pub use watcher::{FormName, Watcher};

use self::frame::Level;
use crate::ir::{FuncId, Globals, Kind, Place, RecordId, StringId, Temp, Temps};
use crate::semant::{Analysis, TypeId};
use crate::source::Span;
use crate::syntax::ast::{self, FunId, VarId};
use crate::tree::{Label, Nodes, Stm};

/// A translated function.
pub struct Fragment<'t> {
    pub id: FuncId,
    pub frame: Frame,
    pub body: Stm<'t>,
    /// The temp that holds the result once the body has run.
    pub result: Option<Temp>,
    pub temps: Temps,
    /// The temps of variables that the program assigns. No other temp changes while the expression
    /// that reads it is being evaluated.
    pub assigned: SecondaryMap<Temp, bool>,
    pub labels: PrimaryMap<Label, ()>,
}

impl Fragment<'_> {
    /// Roughly how many instructions it will become.
    pub fn size(&self) -> usize {
        2 * (self.temps.len() + self.labels.len())
    }
}

pub struct Translation<'t> {
    pub globals: Globals,
    /// In the order of their ids.
    pub fragments: Vec<Fragment<'t>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The size of a pointer in bytes.
    pub word: i32,
    /// Whether to check for nil records and bad indices.
    pub checks: bool,
}

pub fn translate<'a, 't>(
    nodes: &'t Nodes<'t>,
    program: &'a ast::Exp<'a>,
    analysis: &'a Analysis<'a>,
    settings: Settings,
    watcher: Option<&'t dyn Watcher>,
) -> Translation<'t> {
    let mut translator =
        Translator::new(nodes, analysis, settings.checks, Globals::new(settings.word));
    translator.watcher = watcher;
    let main = translator.declare_function("tiger_main", program.span, None);
    translator.function(main, &[], program);
    translator.finish()
}

struct Translator<'a, 't> {
    nodes: &'t Nodes<'t>,
    analysis: &'a Analysis<'a>,
    checks: bool,
    watcher: Option<&'t dyn Watcher>,
    globals: Globals,
    /// The functions being translated, outermost first.
    levels: Vec<Level>,
    fragments: Vec<Fragment<'t>>,
    /// Each variable's depth in `levels`, and where it lives there.
    variables: SecondaryMap<VarId, Option<(usize, Access)>>,
    /// Each function, and the depth of the level that declares it, unless a session does.
    functions: SecondaryMap<FunId, Option<(Option<usize>, FuncId)>>,
    label_uses: FxHashMap<&'a str, u32>,
    literals: FxHashMap<&'a [u8], StringId>,
    records: FxHashMap<TypeId, RecordId>,
    arrays: FxHashMap<TypeId, Place>,
}

impl<'a, 't> Translator<'a, 't> {
    fn new(
        nodes: &'t Nodes<'t>,
        analysis: &'a Analysis<'a>,
        checks: bool,
        globals: Globals,
    ) -> Self {
        Self {
            nodes,
            analysis,
            checks,
            watcher: None,
            globals,
            levels: Vec::new(),
            fragments: Vec::new(),
            variables: SecondaryMap::new(),
            functions: SecondaryMap::new(),
            label_uses: FxHashMap::default(),
            literals: FxHashMap::default(),
            records: FxHashMap::default(),
            arrays: FxHashMap::default(),
        }
    }

    fn finish(self) -> Translation<'t> {
        let Self { globals, mut fragments, .. } = self;
        fragments.sort_unstable_by_key(|fragment| fragment.id);
        Translation { globals, fragments }
    }

    fn level(&mut self) -> &mut Level {
        self.levels.last_mut().expect("all code is inside a function")
    }

    fn new_temp(&mut self, kind: Kind) -> Temp {
        self.level().temps.push(kind.into())
    }

    fn new_labels<const N: usize>(&mut self) -> [Label; N] {
        std::array::from_fn(|_| self.level().labels.push(()))
    }

    fn declarations(&mut self, decs: &'a [ast::Dec<'a>], out: &mut Vec<Stm<'t>>) {
        for dec in decs {
            match *dec {
                ast::Dec::Types(_) => {}
                ast::Dec::Var(var) => {
                    out.push(self.variable_declaration(var));
                    self.end_scopes(var.init, out);
                }
                ast::Dec::Functions(group) => self.function_group(group),
            }
        }
    }

    fn variable_declaration(&mut self, var: &'a ast::VarDec<'a>) -> Stm<'t> {
        let value = self.value(var.init);
        self.alloc_local(var.id);
        let at = self.nodes.at(var.span);
        at.assign(self.simple_var(var.id, at), value)
    }

    fn function_group(&mut self, group: &'a [ast::FunDec<'a>]) {
        for dec in group {
            let result = self.kind_of(self.analysis.function(dec.id).result);
            let id = self.declare_function(dec.name.text(), dec.span, result);
            self.functions[dec.id] = Some((self.levels.len().checked_sub(1), id));
        }
        for dec in group {
            let (_, id) = self.functions[dec.id].expect("declared just above");
            self.function(id, dec.params, dec.body);
        }
    }

    fn function(&mut self, id: FuncId, params: &[(VarId, ast::Field)], body: &'a ast::Exp<'a>) {
        let signature = &self.globals.signatures[id];
        let (at, result) = (self.nodes.at(first_byte(signature.span)), signature.result);
        let mut stms = self.enter_level(id, params, at);
        let result = result.map(|kind| self.new_temp(kind));
        stms.push(match result {
            Some(result) => self.nodes.at(body.span).assign(at.temp(result), self.value(body)),
            None => self.effect(body),
        });
        self.leave_level(at.seq(&stms), result);
    }

    fn leave_level(&mut self, body: Stm<'t>, result: Option<Temp>) {
        let Level { id, frame, temps, assigned, labels, .. } =
            self.levels.pop().expect("a level was entered");
        self.fragments.push(Fragment { id, frame, body, result, temps, assigned, labels });
    }
}

fn first_byte(span: Span) -> Span {
    Span { start: span.start, end: span.end.min(span.start + 1) }
}
