//! Records each function's frame: where its variables live, and why.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::model::{Frame, Variable};
use crate::ir::{Globals, Place};
use crate::semant::Analysis;
use crate::syntax::ast::VarId;
use crate::translate::{Access, Fragment};

/// The variable that each place of a frame stands for. A static link has none.
#[derive(Default)]
pub struct Variables(RefCell<FxHashMap<Place, VarId>>);

impl Variables {
    pub fn note(&self, variable: VarId, place: Place) {
        self.0.borrow_mut().insert(place, variable);
    }

    /// The slots of the frame in the order of their offsets, then the variables in temps.
    pub fn frame(&self, fragment: &Fragment, globals: &Globals, analysis: &Analysis) -> Frame {
        let Fragment { frame, temps, .. } = fragment;
        let describe = |&access: &Access| {
            let (place, offset, temp) = match access {
                Access::InFrame(place, offset) => (Some(place), Some(offset), None),
                Access::Static(_) => unreachable!("only an interactive session has these"),
                Access::InReg(temp) => {
                    (temps[temp].variable.expand(), None, Some(globals.show_temp(temps, temp)))
                }
            };
            let Some(id) = place.and_then(|place| self.0.borrow().get(&place).copied()) else {
                return Variable { offset, temp, ..Variable::default() };
            };
            let variable = analysis.variable(id);
            Variable {
                name: variable.name.into(),
                r#type: analysis.ty(variable.ty).name().into(),
                declared: Some(variable.span),
                escape: variable.escape,
                offset,
                temp,
            }
        };
        let mut variables: Vec<_> =
            frame.formals.iter().chain(&frame.locals).map(describe).collect();
        variables.sort_by_key(|variable| variable.offset.unwrap_or(i32::MAX));
        Frame { size: frame.size, variables }
    }
}
