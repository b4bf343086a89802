//! Levels, frames and static links (chapter 6).
//!
//! A frame here is only the part of an activation that nested functions can see: the static link,
//! at offset 0, and the variables that escape. The back end puts spills and saved registers around it.

use std::fmt::Write;

use cranelift_entity::{PrimaryMap, SecondaryMap};

use super::Translator;
use crate::ir::{
    FrameId, FuncId, Globals, Home, Kind, Name, Place, PlaceInfo, Signature, Temp, TempInfo, Temps,
    Width,
};
use crate::source::Span;
use crate::syntax::ast::{self, FunId, VarId};
use crate::tree::{Builder, Exp, Label, Stm};

#[derive(Clone, Copy, Debug)]
pub enum Access {
    InFrame(Place, i32),
    InReg(Temp),
    /// A variable of an interactive session, which outlives the entry that declares it.
    Static(Place),
}

#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The temps in which the arguments arrive, the static link first.
    pub arguments: Vec<Temp>,
    /// Where the body finds each of those.
    pub formals: Vec<Access>,
    pub locals: Vec<Access>,
    pub size: i32,
}

/// A function whose body is being translated.
pub(super) struct Level {
    pub id: FuncId,
    pub frame: Frame,
    pub temps: Temps,
    pub assigned: SecondaryMap<Temp, bool>,
    pub labels: PrimaryMap<Label, ()>,
    /// Where `break` goes.
    pub done: Option<Label>,
}

impl Frame {
    fn reserve(&mut self, place: Place, globals: &Globals) -> Access {
        let size = globals.size_of(place);
        let offset = (self.size + size - 1) / size * size;
        self.size = offset + size;
        Access::InFrame(place, offset)
    }

    pub fn show(&self, globals: &Globals, temps: &Temps, out: &mut String) {
        for (role, accesses) in [("formal", &self.formals), ("local", &self.locals)] {
            for &access in accesses {
                let (place, home) = match access {
                    Access::InFrame(place, offset) => (place, format!("InFrame({offset})")),
                    Access::Static(place) => (place, "Static".into()),
                    Access::InReg(temp) => (
                        temps[temp].variable.unwrap(),
                        format!("InReg({})", globals.show_temp(temps, temp)),
                    ),
                };
                let _ = writeln!(out, "  {role:6} {:12} {home}", globals.places[place].name);
            }
        }
    }
}

impl<'a, 't> Translator<'a, 't> {
    pub(super) fn declare_function(
        &mut self,
        name: &'a str,
        span: Span,
        result: Option<Kind>,
    ) -> FuncId {
        let parent = self.levels.last().map(|level| level.id);
        let uses = self.label_uses.entry(name).or_default();
        *uses += 1;
        // The runtime's names all start with `tiger_`, and no Tiger name has a dot.
        let plain = *uses == 1 && (parent.is_none() || !name.starts_with("tiger_"));
        let label = if plain { name.into() } else { format!("{name}.{uses}") };
        let home = Home::Frame(self.globals.signatures.next_key());
        let link = PlaceInfo { name: "link".into(), home, width: Width::Pointer };
        let link = self.globals.places.push(link);
        self.globals.signatures.push(Signature { label, span, result, parent, link })
    }

    /// Starts a function. Returns the view shift: the moves from where arguments arrive to where
    /// the body finds them.
    pub(super) fn enter_level(
        &mut self,
        id: FuncId,
        params: &[(VarId, ast::Field)],
        at: Builder<'t>,
    ) -> Vec<Stm<'t>> {
        let mut level = Level {
            id,
            frame: Frame::default(),
            temps: Temps::new(),
            assigned: SecondaryMap::new(),
            labels: PrimaryMap::new(),
            done: None,
        };
        let mut formals = Vec::new();
        if let Signature { parent: Some(_), link, .. } = self.globals.signatures[id] {
            formals.push(level.frame.reserve(link, &self.globals));
        }
        self.levels.push(level);
        formals.extend(params.iter().map(|&(var, _)| self.allocate(var)));
        let mut shift = Vec::new();
        for &formal in &formals {
            let argument = match formal {
                Access::Static(_) => unreachable!("each call has its own arguments"),
                Access::InReg(temp) => temp,
                Access::InFrame(place, offset) => {
                    let kind = self.globals.width(place).kind();
                    let temp = self.level().temps.push(TempInfo { kind, variable: place.into() });
                    let slot = at.field(at.name(Name::Frame(FrameId::OWN)), offset, place);
                    shift.push(at.assign(slot, at.temp(temp)));
                    temp
                }
            };
            self.level().frame.arguments.push(argument);
        }
        self.level().frame.formals = formals;
        shift
    }

    pub(super) fn alloc_local(&mut self, var: VarId) {
        let access = self.allocate(var);
        self.level().frame.locals.push(access);
    }

    fn allocate(&mut self, var: VarId) -> Access {
        let variable = self.analysis.variable(var);
        let (width, depth) = (self.width_of(variable.ty), self.levels.len() - 1);
        let level = &mut self.levels[depth];
        let info = PlaceInfo { name: variable.name.into(), home: Home::Frame(level.id), width };
        let place = self.globals.places.push(info);
        let access = if variable.escape.is_some() {
            level.frame.reserve(place, &self.globals)
        } else {
            let temp = level.temps.push(TempInfo { kind: width.kind(), variable: place.into() });
            level.assigned[temp] = variable.assigned;
            Access::InReg(temp)
        };
        self.watcher.inspect(|watcher| watcher.variable(var, place));
        self.variables[var] = Some((depth, access));
        access
    }

    /// The frame of the level at `depth`, reached by following static links.
    fn frame_at(&self, depth: usize, at: Builder<'t>) -> Exp<'t> {
        let inner = self.levels[depth + 1..].iter().rev();
        inner.fold(at.name(Name::Frame(FrameId::OWN)), |frame, level| {
            at.mem(frame, self.globals.signatures[level.id].link)
        })
    }

    pub(super) fn simple_var(&self, var: VarId, at: Builder<'t>) -> Exp<'t> {
        match self.variables[var].expect("a variable is declared before its uses") {
            (_, Access::InReg(temp)) => at.temp(temp),
            (_, Access::Static(place)) => at.field(at.name(Name::Static(place)), 0, place),
            (depth, Access::InFrame(place, offset)) => {
                at.field(self.frame_at(depth, at), offset, place)
            }
        }
    }

    /// After a `let` that more code follows, clears its pointers in the frame, which would otherwise
    /// keep garbage alive for as long as the function runs.
    pub(super) fn end_scopes(&self, mut exp: &ast::Exp, out: &mut Vec<Stm<'t>>) {
        while let ast::ExpKind::Let { body: last, .. } | ast::ExpKind::Seq(&[.., last]) = exp.kind {
            let at = self.nodes.at(exp.span);
            let decs = if let ast::ExpKind::Let { decs, .. } = exp.kind { decs } else { &[] };
            for dec in decs {
                if let ast::Dec::Var(var) = dec
                    && let Some((_, Access::InFrame(place, _))) = self.variables[var.id]
                    && self.globals.width(place) == Width::Pointer
                {
                    out.push(at.assign(self.simple_var(var.id, at), at.constant(0)));
                }
            }
            exp = last;
        }
    }

    /// A function, and the static link to pass it, if it takes one.
    pub(super) fn closure(&self, function: FunId, at: Builder<'t>) -> (FuncId, Option<Exp<'t>>) {
        let (depth, id) = self.functions[function].expect("a function is declared before its uses");
        (id, depth.map(|depth| self.frame_at(depth, at)))
    }
}
