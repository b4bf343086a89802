//! Translation of an interactive session, one entry at a time.
//!
//! Each entry takes its turn as [`FuncId::MAIN`]. The variables that it declares outlive its frame,
//! so they are static data, and the functions that it declares need no static link.

use std::mem::take;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::{Access, Settings, Translation, Translator};
use crate::ir::{FuncId, Globals, Home, Name, Place, PlaceInfo, RecordId, Signature, Width};
use crate::semant::{Analysis, Entry, TypeId};
use crate::source::Span;
use crate::syntax::ast::{Dec, FunId, VarId};
use crate::tree::{Nodes, Stm};

/// What the entries so far have declared.
#[derive(Clone)]
pub struct TopLevel {
    checks: bool,
    variables: SecondaryMap<VarId, Option<(usize, Access)>>,
    functions: SecondaryMap<FunId, Option<(Option<usize>, FuncId)>>,
    records: FxHashMap<TypeId, RecordId>,
    arrays: FxHashMap<TypeId, Place>,
    /// Where an entry leaves its value.
    int_result: Place,
    pointer_result: Place,
    /// Not zero once a signal has asked the running entry to stop.
    pub interrupted: Place,
}

fn new_static(globals: &mut Globals, name: &str, width: Width) -> Place {
    globals.places.push(PlaceInfo { name: name.into(), home: Home::Frame(FuncId::MAIN), width })
}

impl TopLevel {
    /// Also gives the globals that every entry adds to.
    pub fn new(settings: Settings) -> (Self, Globals) {
        let mut globals = Globals::new(settings.word);
        let link = new_static(&mut globals, "link", Width::Pointer);
        let (label, span) = ("tiger_main".into(), Span::default());
        globals.signatures.push(Signature { label, span, result: None, parent: None, link });
        let top_level = Self {
            checks: settings.checks,
            variables: SecondaryMap::new(),
            functions: SecondaryMap::new(),
            records: FxHashMap::default(),
            arrays: FxHashMap::default(),
            int_result: new_static(&mut globals, "result", Width::Int),
            pointer_result: new_static(&mut globals, "result", Width::Pointer),
            interrupted: new_static(&mut globals, "interrupted", Width::Int),
        };
        (top_level, globals)
    }

    /// Leaves fragments for the entry itself and for the functions in it, and for no others.
    pub fn translate<'a, 't>(
        &mut self,
        nodes: &'t Nodes<'t>,
        entry: Entry<'a>,
        analysis: &'a Analysis<'a>,
        globals: Globals,
    ) -> Translation<'t> {
        let mut translator = Translator {
            variables: take(&mut self.variables),
            functions: take(&mut self.functions),
            records: take(&mut self.records),
            arrays: take(&mut self.arrays),
            ..Translator::new(nodes, analysis, self.checks, globals)
        };
        translator.globals.signatures[FuncId::MAIN].span = entry.span;
        let at = nodes.at(entry.span);
        let mut stms = translator.enter_level(FuncId::MAIN, &[], at);
        stms.extend(entry.decs.iter().filter_map(|dec| translator.top_declaration(dec)));
        if let Some(value) = entry.value {
            stms.push(match self.result(analysis.type_of(value)) {
                Some(place) => {
                    let result = at.field(at.name(Name::Static(place)), 0, place);
                    at.assign(result, translator.value(value))
                }
                None => translator.effect(value),
            });
        }
        translator.leave_level(at.seq(&stms), None);
        self.variables = take(&mut translator.variables);
        self.functions = take(&mut translator.functions);
        self.records = take(&mut translator.records);
        self.arrays = take(&mut translator.arrays);
        translator.finish()
    }

    /// Where an entry leaves a value of this type.
    pub fn result(&self, ty: TypeId) -> Option<Place> {
        match ty {
            TypeId::UNIT => None,
            TypeId::INT => Some(self.int_result),
            _ => Some(self.pointer_result),
        }
    }

    /// The static data that holds a variable which an entry has declared.
    pub fn place(&self, var: VarId) -> Option<Place> {
        if let Some((_, Access::Static(place))) = self.variables[var] { Some(place) } else { None }
    }
}

impl<'a, 't> Translator<'a, 't> {
    fn top_declaration(&mut self, dec: &'a Dec<'a>) -> Option<Stm<'t>> {
        match *dec {
            Dec::Types(_) => None,
            Dec::Var(var) => {
                let width = self.width_of(self.analysis.variable(var.id).ty);
                let access = Access::Static(new_static(&mut self.globals, var.name.text(), width));
                self.variables[var.id] = Some((0, access));
                self.level().frame.locals.push(access);
                let at = self.nodes.at(var.span);
                Some(at.assign(self.simple_var(var.id, at), self.value(var.init)))
            }
            Dec::Functions(group) => {
                let entry = take(&mut self.levels);
                self.function_group(group);
                self.levels = entry;
                None
            }
        }
    }
}
