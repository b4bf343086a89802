//! One run of the pipeline, for one target at one level, with every stage recorded.

use std::collections::BTreeMap;
use std::iter::successors;

use super::frames::Variables;
use super::model::{Frame, Recording};
use super::trees::Forms;
use super::{code, machine, passes, trees};
use crate::ir::{FuncId, Globals, Place, Signature};
use crate::pipeline::{self, Options, Target};
use crate::semant::Checked;
use crate::source::Source;
use crate::syntax::ast::VarId;
use crate::tac::{Program, Table};
use crate::target::x86_64::X86;
use crate::translate::{FormName, Fragment, Watcher};
use crate::tree::{Node, Nodes, Printer, Stm};

pub struct Run<'a> {
    options: &'a Options,
    /// As the latest stage left it.
    pub program: Program,
    pub frames: Vec<Frame>,
    pub recordings: Table<FuncId, Recording>,
}

#[derive(Default)]
struct Notes {
    forms: Forms,
    variables: Variables,
}

impl Watcher for Notes {
    fn form(&self, form: FormName, root: Node) {
        self.forms.note(form, root);
    }

    fn variable(&self, variable: VarId, place: Place) {
        self.variables.note(variable, place);
    }
}

impl<'a> Run<'a> {
    /// Goes as far as basic blocks.
    pub fn new(checked: &Checked, options: &'a Options) -> Self {
        let (notes, nodes) = (Notes::default(), Nodes::default());
        let translation = pipeline::translate(&nodes, checked, options, Some(&notes));
        let (globals, mut frames) = (&translation.globals, Vec::new());
        let mut recordings = Table::<FuncId, _>::new();
        for fragment in &translation.fragments {
            let printer = Printer { globals, temps: &fragment.temps };
            frames.push(notes.variables.frame(fragment, globals, &checked.analysis));
            let tree = trees::record(&[fragment.body], &printer, &notes.forms);
            recordings.push(Recording { tree, ..Recording::default() });
        }
        let watch = |globals: &Globals, fragment: &Fragment, canonical: &[Stm]| {
            trees::record(
                canonical,
                &Printer { globals, temps: &fragment.temps },
                &Forms::default(),
            )
        };
        let (program, canonical) = pipeline::canonicalise_watched(translation, options, watch);
        for (function, canonical) in program.functions.iter().zip(canonical) {
            recordings[function.id].canonical = canonical;
            recordings[function.id].blocks = code::record(&program.globals, function);
        }
        Self { options, program, frames, recordings }
    }

    /// Builds SSA form. Only `-O2` goes on with it, through the optimiser and out again.
    pub fn optimise(&mut self) {
        let mut program = self.program.clone();
        pipeline::enter_ssa(&mut program, self.options);
        for function in &program.functions {
            self.recordings[function.id].ssa = code::record(&program.globals, function);
        }
        if !self.options.optimises() {
            return;
        }
        let starts = self.recordings.values().map(|recording| recording.ssa.clone());
        let recorder = passes::Recorder::new(starts, program.size());
        pipeline::optimise(&mut program, self.options, &recorder);
        for (recording, passes) in
            self.recordings.values_mut().zip(recorder.finish(&program.globals))
        {
            recording.passes = passes;
        }
        pipeline::leave_ssa(&mut program, self.options);
        let original = std::mem::replace(&mut self.program, program);
        self.find_hosts(&original.globals.signatures);
    }

    /// Finds where inlined code went, by the source that each remaining instruction comes from.
    /// It needs the signatures from before the optimiser, which still say how functions nest.
    fn find_hosts(&mut self, signatures: &Table<FuncId, Signature>) {
        let mut by_start: Vec<FuncId> = signatures.keys().collect();
        by_start.sort_by_key(|&id| signatures[id].span.start);
        let owner = |offset| {
            let before = by_start.partition_point(|&id| signatures[id].span.start <= offset);
            let latest = by_start[..before].last().copied();
            successors(latest, |&id| signatures[id].parent)
                .find(|&id| offset < signatures[id].span.end)
        };
        let mut shares = BTreeMap::<(FuncId, FuncId), usize>::new();
        for function in &self.program.functions {
            for guest in function.instrs().filter_map(|instr| owner(instr.span.start)) {
                *shares.entry((guest, function.id)).or_default() += 1;
            }
        }
        let mut shares = Vec::from_iter(shares);
        shares.sort_by_key(|&(_, count)| count);
        for ((guest, host), _) in shares {
            self.recordings[guest].host = Some(host.as_u32());
        }
    }

    /// Runs the back end. Interference graphs of more than `most_nodes` are left out.
    pub fn generate(&mut self, source: &Source, most_nodes: usize) {
        let (program, options) = (&self.program, self.options);
        let machines = match options.target {
            Target::X86_64 => machine::record(
                &X86::new(&program.globals, &program.functions, source, options.for_back_end()),
                program,
                options,
                most_nodes,
            ),
            _ => machine::record(
                &pipeline::for_mips(&program.globals, &program.functions, source, options),
                program,
                options,
                most_nodes,
            ),
        };
        for (function, machine) in program.functions.iter().zip(machines) {
            self.recordings[function.id].machine = Some(machine);
        }
    }
}
