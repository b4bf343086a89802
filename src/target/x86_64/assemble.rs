//! Lays functions out as machine code: what an assembler does once each instruction has its bytes.
//!
//! Every jump within a function starts short, and grows only if its label proves out of reach.

use cranelift_entity::SecondaryMap;

use super::encode::{Encoder, Named, Reference, condition_code};
use super::instr::{Code, Instr, Label};
use crate::codegen::Symbol;
use crate::ir::RelOp;

/// Machine code that does not yet know where it, or anything else, will be.
pub struct Object {
    /// The functions, then their jump tables. Alignment counts from the first byte.
    pub bytes: Vec<u8>,
    /// Where each function starts.
    pub functions: Vec<(Symbol, u32)>,
    references: Vec<Reference<Symbol>>,
    /// The tables are 8-byte positions in `bytes`, from here to the end.
    tables_start: usize,
}

pub fn assemble<'a>(functions: impl IntoIterator<Item = &'a Code>) -> Object {
    let object = Object {
        bytes: Vec::new(),
        functions: Vec::new(),
        references: Vec::new(),
        tables_start: 0,
    };
    let mut assembler = Assembler {
        object,
        encoder: Encoder::default(),
        joints: Vec::new(),
        labels: SecondaryMap::new(),
        table_entries: Vec::new(),
        table_references: Vec::new(),
    };
    functions.into_iter().for_each(|code| assembler.function(code));
    assembler.finish()
}

impl Object {
    /// The bytes to put at `start`. Every symbol must lie within 2 GB of there.
    pub fn link(mut self, start: usize, mut address_of: impl FnMut(Symbol) -> usize) -> Vec<u8> {
        for Reference { at, target, addend } in self.references {
            let distance = address_of(target).wrapping_sub(start + at as usize) as isize;
            let distance = i32::try_from(distance).expect("a symbol is near its references");
            patch(&mut self.bytes, at, distance.wrapping_add(addend));
        }
        for entry in self.bytes[self.tables_start..].as_chunks_mut().0 {
            *entry = (u64::from_le_bytes(*entry) + start as u64).to_le_bytes();
        }
        self.bytes
    }
}

fn patch(bytes: &mut [u8], at: u32, value: i32) {
    bytes[at as usize..][..4].copy_from_slice(&value.to_le_bytes());
}

struct Assembler {
    object: Object,
    /// The current function's instructions of fixed size, end to end.
    encoder: Encoder,
    joints: Vec<Joint>,
    /// The joint of each label, and the first entry of each table.
    labels: SecondaryMap<Label, u32>,
    table_entries: Vec<u32>,
    /// Each refers to one of `table_entries`.
    table_references: Vec<Reference<u32>>,
}

/// A place between fixed bytes where the layout matters.
#[derive(Clone, Copy)]
struct Joint {
    kind: JointKind,
    /// How many of the encoder's bytes come before it.
    after: u32,
    /// How many alignments come before it.
    stretch: u32,
    position: u32,
    size: u32,
}

#[derive(Clone, Copy)]
enum JointKind {
    Label,
    Align(u32),
    Jump(Option<RelOp>, Label),
}

const SHORT_JUMP: u32 = 2;

/// Growth can ripple along a chain of jumps, one a pass. Past this, all become long at once.
const MOST_PASSES: u32 = 24;

impl Assembler {
    fn function(&mut self, code: &Code) {
        let Self { encoder, joints, labels, .. } = self;
        encoder.bytes.clear();
        encoder.references.clear();
        joints.clear();
        let mut stretch = 0;
        for &(instr, _) in &code.instrs {
            let (kind, size) = match instr {
                Instr::Label(label) => {
                    labels[label] = joints.len() as u32;
                    (JointKind::Label, 0)
                }
                Instr::Align(bytes) => (JointKind::Align(bytes.into()), 0),
                Instr::Jump(label) => (JointKind::Jump(None, label), SHORT_JUMP),
                Instr::JumpIf(op, label) => (JointKind::Jump(Some(op), label), SHORT_JUMP),
                _ => {
                    encoder.instr(instr);
                    continue;
                }
            };
            joints.push(Joint {
                kind,
                after: encoder.bytes.len() as u32,
                stretch,
                position: 0,
                size,
            });
            stretch += u32::from(matches!(kind, JointKind::Align(_)));
        }
        let after = encoder.bytes.len() as u32;
        joints.push(Joint { kind: JointKind::Label, after, stretch, position: 0, size: 0 });

        let padding =
            self.object.bytes.len().next_multiple_of(FUNCTION_ALIGNMENT) - self.object.bytes.len();
        pad(&mut self.object.bytes, padding);
        self.object.functions.push((code.symbol, self.object.bytes.len() as u32));
        let mut pass = 0;
        while self.place_joints(pass) {
            pass += 1;
        }
        for (table, targets) in &code.tables {
            self.labels[*table] = self.table_entries.len() as u32;
            for &target in targets {
                self.table_entries.push(self.joint_of(target).position);
            }
        }
        self.emit();
    }

    fn joint_of(&self, label: Label) -> Joint {
        self.joints[self.labels[label] as usize]
    }

    /// Gives each joint a position, and says whether any moved. The first pass only measures.
    fn place_joints(&mut self, pass: u32) -> bool {
        let (mut before, mut moved) = (self.object.bytes.len() as u32, false);
        for index in 0..self.joints.len() {
            let joint = self.joints[index];
            let position = before + joint.after;
            let size = match joint.kind {
                JointKind::Align(bytes) => position.next_multiple_of(bytes) - position,
                JointKind::Jump(op, label) if joint.size == SHORT_JUMP && pass > 0 => {
                    let mut target = self.joint_of(label);
                    // A label ahead will move as this jump has, unless an alignment absorbs that.
                    if self.labels[label] as usize > index {
                        let shift = if target.stretch == joint.stretch {
                            position.wrapping_sub(joint.position)
                        } else {
                            0
                        };
                        target.position = target.position.wrapping_add(shift).max(position);
                    }
                    let distance = target.position.wrapping_sub(position + SHORT_JUMP) as i32;
                    match op {
                        _ if i8::try_from(distance).is_ok() && pass < MOST_PASSES => SHORT_JUMP,
                        None => 5,
                        Some(_) => 6,
                    }
                }
                _ => joint.size,
            };
            moved |= pass == 0 || position != joint.position || size != joint.size;
            self.joints[index] = Joint { position, size, ..joint };
            before += size;
        }
        moved
    }

    fn emit(&mut self) {
        let (mut copied, mut references) = (0, self.encoder.references.iter().peekable());
        for joint in &self.joints {
            while let Some(&Reference { at, target, addend }) =
                references.next_if(|next| next.at < joint.after)
            {
                let at = joint.position - (joint.after - at);
                match target {
                    Named::Symbol(target) => {
                        self.object.references.push(Reference { at, target, addend })
                    }
                    Named::Table(label) => self.table_references.push(Reference {
                        at,
                        target: self.labels[label],
                        addend,
                    }),
                }
            }
            let bytes = &mut self.object.bytes;
            bytes.extend_from_slice(&self.encoder.bytes[copied..joint.after as usize]);
            copied = joint.after as usize;
            match joint.kind {
                JointKind::Label => {}
                JointKind::Align(_) => pad(bytes, joint.size as usize),
                JointKind::Jump(op, label) => {
                    let target = self.joints[self.labels[label] as usize].position;
                    jump(bytes, op, joint.size, target.wrapping_sub(joint.position + joint.size));
                }
            }
        }
    }

    fn finish(mut self) -> Object {
        let bytes = &mut self.object.bytes;
        bytes.resize(bytes.len().next_multiple_of(8), 0);
        self.object.tables_start = bytes.len();
        for Reference { at, target, addend } in self.table_references {
            let table = bytes.len() as u32 + 8 * target;
            patch(bytes, at, (table - at) as i32 + addend);
        }
        bytes.extend(
            self.table_entries.into_iter().flat_map(|entry| u64::from(entry).to_le_bytes()),
        );
        self.object
    }
}

const FUNCTION_ALIGNMENT: usize = 16;

fn jump(bytes: &mut Vec<u8>, op: Option<RelOp>, size: u32, distance: u32) {
    match op.map(condition_code) {
        None if size == SHORT_JUMP => return bytes.extend([0xeb, distance as u8]),
        Some(code) if size == SHORT_JUMP => return bytes.extend([0x70 | code, distance as u8]),
        None => bytes.push(0xe9),
        Some(code) => bytes.extend([0x0f, 0x80 | code]),
    }
    bytes.extend(distance.to_le_bytes());
}

/// Fills a gap with as few instructions as possible that do nothing.
fn pad(bytes: &mut Vec<u8>, mut gap: usize) {
    const NO_OPS: [&[u8]; 11] = [
        &[0x90],
        &[0x66, 0x90],
        &[0x0f, 0x1f, 0x00],
        &[0x0f, 0x1f, 0x40, 0],
        &[0x0f, 0x1f, 0x44, 0, 0],
        &[0x66, 0x0f, 0x1f, 0x44, 0, 0],
        &[0x0f, 0x1f, 0x80, 0, 0, 0, 0],
        &[0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
        &[0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
        &[0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
        &[0x66, 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
    ];
    while gap > 0 {
        let no_op = NO_OPS[gap.min(NO_OPS.len()) - 1];
        bytes.extend_from_slice(no_op);
        gap -= no_op.len();
    }
}
