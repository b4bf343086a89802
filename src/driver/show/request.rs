//! The listings that go function by function.

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::super::front::print_remarks;
use super::{Format, Stage};
use crate::diagnostics::closest;
use crate::explore::dot::{self, Figure, Subject};
use crate::ir::{FuncId, Globals};
use crate::pipeline::{self, MachineStage, Options};
use crate::semant::{self, Checked};
use crate::source::Source;
use crate::tac::{self, Program};
use crate::translate::{Fragment, Translation};
use crate::tree::{self, Nodes};
use crate::{canon, parallel, syntax};

/// A stage to print, for one function or for all.
pub struct Request<'a> {
    pub stage: Stage,
    pub function: Option<&'a str>,
    pub format: Format,
    pub options: &'a Options,
    pub source: &'a Source,
}

impl Request<'_> {
    /// A stage of the front end, for the chosen functions and those nested in them.
    pub fn declarations(&self, checked: &Checked) -> Result<String> {
        let nodes = Nodes::default();
        let Translation { globals, .. } = pipeline::translate(&nodes, checked, self.options, None);
        let decs = checked.analysis.functions().filter_map(|(_, function)| function.dec);
        let decs: FxHashMap<_, _> = decs.map(|dec| (dec.span, dec)).collect();
        let spans = globals.signatures.iter().map(|(id, signature)| (id, signature.span));
        self.each_function(&globals, spans, |span| match (self.stage, decs.get(&span)) {
            (Stage::Tokens, _) => syntax::show_tokens_in(self.source, span).unwrap_or_default(),
            (Stage::Ast, Some(dec)) => syntax::show_function(dec),
            (Stage::Ast, None) => syntax::show_ast(checked.ast),
            _ => semant::show_escapes_in(self.source, &checked.analysis, span),
        })
    }

    /// Any stage after the front end.
    pub fn translated(&self, translation: Translation) -> Result<String> {
        let Self { stage, options, source, .. } = *self;
        if let Stage::Frames | Stage::Tree | Stage::Canon = stage {
            let Translation { globals, fragments } = translation;
            let fragments = fragments.into_iter().map(|fragment| (fragment.id, fragment));
            return self
                .each_function(&globals, fragments, |fragment| self.trees(&globals, fragment));
        }
        let mut program = pipeline::canonicalise(translation, options);
        match stage {
            Stage::Tac => {}
            Stage::Ssa => pipeline::enter_ssa(&mut program, options),
            Stage::Opt => {
                pipeline::enter_ssa(&mut program, options);
                print_remarks(&pipeline::optimise(&mut program, options, &()), source);
            }
            _ => print_remarks(&pipeline::refine(&mut program, options), source),
        }
        match stage {
            Stage::Instructions => self.machine(&program, MachineStage::Instructions),
            Stage::Liveness => self.machine(&program, MachineStage::Liveness),
            Stage::Interference => self.machine(&program, MachineStage::Interference),
            Stage::Colouring => self.machine(&program, MachineStage::Colouring),
            _ => {
                let Program { globals, functions } = &program;
                let functions = functions.iter().map(|function| (function.id, function));
                self.each_function(globals, functions, |function| self.blocks(globals, function))
            }
        }
    }

    /// A stage that is drawn from what the explorer records.
    pub fn figures(&self, subject: Subject, checked: &Checked) -> Result<String> {
        let (globals, figures) = dot::figures(subject, self.source, checked, self.options);
        let figures = figures.iter().map(|(id, figure)| (*id, (*id, figure)));
        self.each_function(&globals, figures, |(id, figure)| cluster(figure, id, &globals))
    }

    fn trees(&self, globals: &Globals, fragment: Fragment) -> String {
        let nodes = Nodes::default();
        let mut out = format!("function {}\n", globals.signatures[fragment.id].label);
        let mut fragment: Fragment = fragment;
        let stms = match self.stage {
            Stage::Tree => vec![fragment.body],
            Stage::Canon => canon::linearise(&nodes, globals, &mut fragment),
            _ => {
                fragment.frame.show(globals, &fragment.temps, &mut out);
                return out;
            }
        };
        let printer = tree::Printer { globals, temps: &fragment.temps };
        stms.iter().for_each(|stm| printer.print(stm, &mut out));
        out
    }

    fn blocks(&self, globals: &Globals, function: &tac::Function) -> String {
        if self.format == Format::Dot {
            return cluster(&Figure::of_flow(globals, function), function.id, globals);
        }
        let (printer, mut out) = (tac::Printer { globals, function }, String::new());
        if self.stage == Stage::Traces {
            let loops = tac::Loops::new(function, &function.predecessors());
            printer.print(tac::schedule_traces(function, &loops), &mut out);
        } else {
            printer.print(function.blocks.keys(), &mut out);
        }
        out
    }

    fn machine(&self, program: &Program, stage: MachineStage) -> Result<String> {
        let ids = program.functions.iter().map(|function| function.id);
        let positions = self.chosen(&program.globals, ids.zip(0..))?;
        let listings =
            pipeline::machine_listings(program, &positions, stage, self.source, self.options);
        Ok(listings.join("\n"))
    }

    /// Joins the listings of the chosen functions.
    fn each_function<T: Send>(
        &self,
        globals: &Globals,
        functions: impl IntoIterator<Item = (FuncId, T)>,
        show: impl Fn(T) -> String + Send + Sync,
    ) -> Result<String> {
        const BYTES_PER_INSTRUCTION: usize = 8;
        let size = self.source.text().len() / BYTES_PER_INSTRUCTION;
        Ok(parallel::map(size, self.chosen(globals, functions)?, show).join("\n"))
    }

    fn chosen<T>(
        &self,
        globals: &Globals,
        functions: impl IntoIterator<Item = (FuncId, T)>,
    ) -> Result<Vec<T>> {
        // The second function named `f` has the label `f.2`. Either name chooses it.
        let chooses = |label: &str| {
            self.function.is_none_or(|name| label == name || label.split('.').next() == Some(name))
        };
        let functions = functions.into_iter();
        let chosen = functions.filter(|&(id, _)| chooses(&globals.signatures[id].label));
        let chosen: Vec<T> = chosen.map(|(_, function)| function).collect();
        if let Some(name) = self.function.filter(|_| chosen.is_empty()) {
            let labels = globals.signatures.values().map(|signature| signature.label.as_str());
            if labels.clone().any(chooses) {
                bail!("the optimiser inlined or dropped `{name}`; -O0 keeps every function");
            }
            let main = (name == "main").then_some("tiger_main");
            let guess = main
                .or_else(|| closest(name, labels))
                .map(|guess| format!("; did you mean `{guess}`?"));
            bail!("there is no function `{name}`{}", guess.unwrap_or_default());
        }
        Ok(chosen)
    }
}

fn cluster(figure: &Figure, id: FuncId, globals: &Globals) -> String {
    figure.cluster(id.as_u32() as usize, &globals.signatures[id].label)
}
