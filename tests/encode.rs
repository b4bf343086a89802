//! The encoder and the printer read the same instructions, so the GNU assembler must turn the
//! printer's text into the encoder's bytes.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

use std::fs;
use std::process::Command;

use tigerc::codegen::{Reg, Symbol};
use tigerc::ir::{Globals, RelOp, Temps};
use tigerc::source::Span;
use tigerc::target::x86_64::Printer;
use tigerc::target::x86_64::assemble::assemble;
use tigerc::target::x86_64::instr::*;

use Size::{Byte, Long, Quad};

/// Where the code is, and the one symbol that it names.
const START: usize = 0x40_0000;
const STATE: usize = 0x1234_5678;

const CONDITIONS: [RelOp; 10] = {
    use RelOp::*;
    [Eq, Ne, Lt, Le, Gt, Ge, ULt, ULe, UGt, UGe]
};
const IMMEDIATES: [i32; 9] = [0, 1, -1, 127, 128, -128, -129, i32::MAX, i32::MIN];

fn code(instrs: &[Instr], tables: Vec<(Label, Vec<Label>)>) -> Code {
    let instrs = instrs.iter().map(|&instr| (instr, Span::default())).collect();
    Code { symbol: Symbol::Allocate, instrs, labels: u32::MAX, tables }
}

fn ours(functions: &[Code]) -> Vec<u8> {
    assemble(functions).link(START, |_| STATE)
}

fn text(instr: &Instr, labels: &str) -> String {
    let mut line = String::new();
    Printer { globals: &Globals::new(8), temps: &Temps::new(), labels }.instr(instr, &mut line);
    line
}

/// The functions and then their tables, by way of `as` and `ld`.
fn theirs(functions: &[Code]) -> Vec<u8> {
    let mut assembly = String::new();
    for (number, code) in functions.iter().enumerate() {
        let labels = format!(".L{number}_");
        assembly += ".text\n.p2align 4\n";
        assembly.extend(code.instrs.iter().map(|(instr, _)| text(instr, &labels) + "\n"));
        for (table, entries) in &code.tables {
            assembly += &format!(".data\n{labels}{}:\n", table.as_u32());
            assembly
                .extend(entries.iter().map(|label| format!(".quad {labels}{}\n", label.as_u32())));
        }
    }
    let script = format!(
        "tiger_state = {STATE}; SECTIONS {{ .all {START} : {{ *(.text) . = ALIGN(8); *(.data) }} =0 \
         /DISCARD/ : {{ *(*) }} }}"
    );
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("code.s"), assembly).unwrap();
    fs::write(folder.path().join("script"), script).unwrap();
    for line in
        ["as --fatal-warnings code.s -o code.o", "ld -T script --oformat binary code.o -o code"]
    {
        let words: Vec<_> = line.split(' ').collect();
        assert!(
            Command::new(words[0])
                .args(&words[1..])
                .current_dir(&folder)
                .status()
                .unwrap()
                .success()
        );
    }
    fs::read(folder.path().join("code")).unwrap()
}

/// Every base, with every size of displacement and every index.
fn every_address() -> Vec<Memory> {
    let mut addresses = Vec::new();
    for base in (0..16).map(Reg::machine) {
        addresses.extend(IMMEDIATES.map(|offset| Memory::at(base, offset)));
        for index in (0..16).map(Reg::machine).filter(|&index| index != RSP) {
            let shapes = [(1, 0), (2, -8), (4, 8), (8, 0), (8, 1000)];
            addresses.extend(
                shapes.map(|(scale, offset)| Memory::at(base, offset).indexed(index, scale)),
            );
        }
    }
    addresses
}

/// One address for each way that it can change the rest of an instruction.
fn addresses() -> [Memory; 8] {
    [
        Memory::at(RAX, 0),
        Memory::at(RSP, 8),
        Memory::at(R13, 0),
        Memory::at(RBP, -400).indexed(R12, 4),
        Memory::at(R12, 8).indexed(RDI, 8),
        Memory::at(R8, 0).indexed(R9, 1),
        Memory::symbol(Symbol::State, 0),
        Memory::symbol(Symbol::State, -24),
    ]
}

/// Every combination of some values.
macro_rules! each {
    ($forms:ident; => $($instr:expr),+) => { $forms.extend([$($instr),+]) };
    ($forms:ident; $name:ident in $values:expr $(, $names:ident in $more:expr)* => $($instr:expr),+) => {
        for $name in $values.clone() {
            each!($forms; $($names in $more),* => $($instr),+);
        }
    };
}

fn general_forms() -> Vec<Instr> {
    use Instr::*;
    use tigerc::target::x86_64::instr::{Alu as A, Shift as S};
    let regs: Vec<Reg> = (0..16).map(Reg::machine).collect();
    let memory = addresses().map(Operand::from);
    let any: Vec<Operand> = regs.iter().map(|&reg| reg.into()).chain(memory).collect();
    let (sizes, all_sizes) = ([Long, Quad], [Byte, Long, Quad]);
    let both_ways = [A::Add, A::Sub, A::And, A::Or, A::Xor, A::Cmp];
    let ops = [&both_ways[..], &[A::Test]].concat();

    let mut forms = vec![Cltd, Ret, Trap, Call(Symbol::State), JumpTo(Symbol::State)];
    each!(forms; at in every_address() => Lea(Quad, RCX, at), Mov(Long, at.into(), R9.into()));
    each!(forms; size in sizes, reg in regs, at in addresses() => Lea(size, reg, at));
    each!(forms; size in all_sizes, reg in regs, at in memory => Mov(size, at, reg.into()));
    each!(forms; size in sizes, reg in regs, src in any => Mov(size, reg.into(), src), Mul(size, reg, src));
    each!(forms; size in sizes, dst in any, value in IMMEDIATES => Mov(size, dst, value.into()));
    each!(forms; at in memory, value in [0, 2, 127, 128, 255, -1] =>
        Mov(Byte, at, value.into()), Alu(A::Cmp, Byte, at, value.into()), Alu(A::Test, Byte, at, value.into()));
    each!(forms; reg in regs, bytes in [*b"12345678", [0; 8], [255; 8]] => MovAbs(reg, bytes));
    each!(forms; reg in regs, src in any => ZeroExtend(reg, src), SignExtend(reg, src));
    each!(forms; op in ops, size in sizes, dst in any, reg in regs => Alu(op, size, dst, reg.into()));
    each!(forms; op in both_ways, size in sizes, reg in regs, at in memory => Alu(op, size, reg.into(), at));
    each!(forms; op in ops, size in sizes, dst in any, value in IMMEDIATES => Alu(op, size, dst, value.into()));
    each!(forms; size in sizes, reg in [RAX, R10], src in any, value in IMMEDIATES =>
        MulImmediate(size, reg, src, value));
    each!(forms; operand in any => Neg(operand), Idiv(operand), Div(operand), Push(operand));
    each!(forms; op in [S::Shl, S::Shr, S::Sar], size in sizes, dst in any, count in [1, 2, 31] =>
        Shift(op, size, dst, count));
    each!(forms; op in CONDITIONS, reg in regs => Set(op, reg));
    each!(forms; op in CONDITIONS, size in sizes, reg in [RSI, R15], src in any => Cmov(op, size, reg, src));
    each!(forms; value in IMMEDIATES => Push(value.into()));
    each!(forms; reg in regs => Pop(reg));
    each!(forms; at in addresses() => JumpThrough(at));
    forms
}

fn vector_forms() -> Vec<Instr> {
    use Instr::*;
    use tigerc::target::x86_64::instr::{Packed as P, PackedImmediate as I};
    let regs: Vec<Reg> = (0..16).map(|number| Reg::machine(FIRST_VECTOR + number)).collect();
    let few = [regs[0], regs[7], regs[8], regs[13]];
    let general: Vec<Reg> = (0..16).map(Reg::machine).collect();
    let memory = addresses().map(Operand::from);
    let any: Vec<Operand> = regs.iter().map(|&reg| reg.into()).chain(memory).collect();
    let ops = [
        P::Addd,
        P::Subd,
        P::Mulld,
        P::And,
        P::Or,
        P::Xor,
        P::Minsd,
        P::Maxsd,
        P::Cmpeqd,
        P::Cmpgtd,
        P::Muludq,
        P::Packusdw,
        P::Packuswb,
    ];

    let mut forms = vec![ZeroUpper];
    each!(forms; reg in regs, other in any =>
        VectorMov(reg.into(), other), VectorMov(other, reg.into()), WidenBytes(reg, other),
        Broadcast(reg, other));
    each!(forms; op in ops, dst in few, a in few, b in any => Packed(op, dst, a, b));
    each!(forms; op in [I::Slld, I::Srld, I::Srad, I::Srlq, I::Shufd], dst in regs, src in regs, byte in [1, 0xb1] =>
        PackedImmediate(op, dst, src, byte));
    each!(forms; dst in few, a in few, b in few, mask in regs => Blend(dst, a, b, mask), BlendOdd(dst, mask, b));
    each!(forms; size in [Long, Quad], reg in regs, int in general =>
        ToVector(size, reg, int), FromVector(size, int.into(), reg));
    each!(forms; size in [Long, Quad], reg in regs, at in memory => FromVector(size, at, reg));
    each!(forms; dst in regs, src in regs => UpperHalf(dst, src));
    forms
}

#[test]
fn every_instruction_form() {
    // No instruction is longer than 15 bytes, so as a function of its own each takes 16.
    let forms = [general_forms(), vector_forms()].concat();
    let functions: Vec<Code> = forms.iter().map(|&instr| code(&[instr], Vec::new())).collect();
    let (ours, theirs) = (ours(&functions), theirs(&functions));
    for (instr, (ours, theirs)) in forms.iter().zip(ours.chunks(16).zip(theirs.chunks(16))) {
        assert_eq!(ours, theirs, "{}", text(instr, ""));
    }
    assert_eq!((ours.len(), ours.len().div_ceil(16)), (theirs.len(), forms.len()));
}

/// Blocks of about the size at which a short jump stops reaching, with jumps among them.
fn random_function(random: &mut fastrand::Rng) -> Code {
    let blocks = random.u32(1..40);
    let table = Label::from_u32(blocks);
    let mut instrs = vec![Instr::Lea(Quad, RAX, Memory::new(Base::Table(table), 0))];
    for block in 0..blocks {
        instrs.extend((random.u8(..5) == 0).then(|| Instr::Align(8 << random.u8(..4))));
        instrs.push(Instr::Label(Label::from_u32(block)));
        let fillers = [Instr::Cltd, Instr::Call(Symbol::State), Instr::MovAbs(RAX, [7; 8])];
        instrs.extend((0..random.u8(..8)).map(|_| fillers[random.usize(..3)]));
        let target = Label::from_u32(random.u32(block.saturating_sub(6)..blocks.min(block + 7)));
        let condition = CONDITIONS.get(random.usize(..14));
        instrs.push(condition.map_or(Instr::Jump(target), |&op| Instr::JumpIf(op, target)));
    }
    let entries = (0..3).map(|_| Label::from_u32(random.u32(..blocks))).collect();
    code(&instrs, vec![(table, entries)])
}

#[test]
fn jumps_alignment_and_tables() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..150 {
        let functions = [random_function(&mut random)];
        assert_eq!(ours(&functions), theirs(&functions), "{functions:?}");
    }
}

#[test]
fn a_chain_of_jumps_that_each_push_the_next_out_of_reach() {
    let mut instrs = Vec::new();
    for link in 0..100 {
        instrs.push(Instr::JumpIf(RelOp::Eq, Label::from_u32(link)));
        instrs.extend(link.checked_sub(1).map(|earlier| Instr::Label(Label::from_u32(earlier))));
        instrs.extend([Instr::Cltd; 125]);
    }
    instrs.extend([Instr::Ret; 3].into_iter().chain([Instr::Label(Label::from_u32(99))]));
    let functions = [code(&instrs, Vec::new())];
    assert_eq!(ours(&functions), theirs(&functions));
}
