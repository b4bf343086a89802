//! Avoids repeating what munch adds, which the optimiser never saw: the shift and sum that make an
//! element's address, and the instructions that put a constant in a register.
//!
//! Constants leave their loops (section 18.2), and then available expressions are reused (section
//! 17.3). Both touch only the temps that munch made, which are assigned once and used at once.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::instr::{Instr, Pseudo};
use super::registers::ZERO;
use crate::codegen::{Function, Instruction, Line, Reg, Role};
use crate::ir::Temp;
use crate::tac::{self, Block, Table};

/// Bounds on the values kept in registers for each purpose, and so on the time taken.
const MOST_CONSTANTS: usize = 10;
const MOST_AVAILABLE: usize = 10;

/// An instruction with `$zero` for its destination, and the temp that holds its value.
type Value = (Instr, Reg);

struct Reuser {
    /// Whether a temp is munch's own, and assigned only once.
    is_simple: Table<Temp, bool>,
    /// What stands for each temp whose instruction has been deleted.
    renamed: Table<Temp, Option<Reg>>,
}

pub fn reuse_values(source: &tac::Function, function: &mut Function<Instr>) {
    let mut writes: Table<Temp, u32> = vec![0; function.temps.len()].into();
    for line in function.lines() {
        line.writes().iter().for_each(|&temp| writes[temp] += 1);
    }
    let is_simple =
        writes.iter().map(|(temp, &n)| n == 1 && !source.temps.is_valid(temp)).collect();
    let mut reuser = Reuser { is_simple, renamed: vec![None; writes.len()].into() };
    reuser.hoist_constants(function);
    reuser.reuse_available(function);
}

impl Reuser {
    /// The value that an instruction computes from its operands alone, for a simple temp.
    fn value(&self, mut instr: Instr) -> Option<Value> {
        let (Instr::Alu(_, dst, ..) | Instr::Li(dst, _) | Instr::La(dst, _)) = &mut instr else {
            return None;
        };
        let temp = dst.temp().filter(|&temp| self.is_simple[temp])?;
        *dst = ZERO;
        Some((instr, temp.into()))
    }

    /// Deletes the instruction for `value` if one of `known` is the same.
    fn is_repeat(&mut self, (instr, dst): Value, known: &[Value]) -> bool {
        let earlier = known.iter().find(|known| known.0 == instr).map(|known| known.1);
        self.renamed[dst.temp().expect("a value is in a temp")] = earlier;
        earlier.is_some()
    }

    fn hoist_constants(&mut self, function: &mut Function<Instr>) {
        let predecessors = function.predecessors();
        let mut hoisted: FxHashMap<Block, Vec<Value>> = FxHashMap::default();
        for block in function.blocks.keys() {
            let Some(id) = function.loops.around(block) else { continue };
            let header = function.loops.all[id].header;
            let mut entries = predecessors[header].iter().filter(|&&from| from < header);
            let (Some(&preheader), None) = (entries.next(), entries.next()) else { continue };
            if function.blocks[block].frequency <= function.blocks[preheader].frequency {
                continue;
            }
            let (known, mut moved) = (hoisted.entry(preheader).or_default(), Vec::new());
            function.blocks[block].lines.retain(|line| match self.value(*line.instr()) {
                Some(value) if line.instr().is_constant() && self.is_repeat(value, known) => false,
                Some(value) if line.instr().is_constant() && known.len() < MOST_CONSTANTS => {
                    known.push(value);
                    moved.push(*line);
                    false
                }
                _ => true,
            });
            let data = &mut function.blocks[preheader];
            let end = data.lines.len() - usize::from(data.successors.len() > 1);
            let root = data.lines.last().map_or(0, |line| line.root);
            data.lines.splice(
                end..end,
                moved.into_iter().map(|line| Line::new(*line.instr(), line.span, root)),
            );
        }
        // A constant that serves a whole loop must keep its name.
        for (_, dst) in hoisted.into_values().flatten() {
            self.is_simple[dst.temp().expect("a value is in a temp")] = false;
        }
    }

    /// Goes through the blocks in reverse postorder. Nothing is available at a loop's header.
    fn reuse_available(&mut self, function: &mut Function<Instr>) {
        let mut arriving: Table<Block, Option<Vec<Value>>> =
            vec![None; function.blocks.len()].into();
        for (block, data) in function.blocks.iter_mut() {
            let is_header = function.loops.headed_by(block).is_some();
            let mut known = arriving[block].take().filter(|_| !is_header).unwrap_or_default();
            data.lines.retain_mut(|line| line.edit(|instr| self.visit(instr, &mut known)));
            for &next in data.successors.iter().filter(|&&next| next > block) {
                match &mut arriving[next] {
                    Some(others) => others.retain(|value| known.contains(value)),
                    first => *first = Some(known.clone()),
                }
            }
        }
    }

    /// Says whether the instruction is still needed.
    fn visit(&mut self, instr: &mut Instr, known: &mut Vec<Value>) -> bool {
        let mut written = SmallVec::<[Reg; 2]>::new();
        instr.regs_mut(|reg, role, _| match role {
            Role::Use => *reg = reg.temp().and_then(|temp| self.renamed[temp]).unwrap_or(*reg),
            _ => written.push(*reg),
        });
        if let Some(value) = self.value(*instr) {
            if self.is_repeat(value, known) {
                return false;
            }
            if known.len() == MOST_AVAILABLE {
                known.remove(0);
            }
            known.push(value);
        }
        // An address may lie outside its array, where it would not hold off the collector.
        if matches!(instr, Instr::Call(..) | Instr::Pseudo(Pseudo::Allocated { .. })) {
            known.clear();
        }
        known.retain(|(instr, _)| {
            let mut stale = false;
            instr.regs(|reg, role| stale |= role.reads() && written.contains(&reg));
            !stale
        });
        true
    }
}
