//! Prints instructions and whole programs for the GNU assembler, in AT&T syntax.

use super::X86;
use super::frame::{self, NAMES};
use super::instr::*;
use super::pseudo::Abstract;
use crate::codegen::text::{LineMarker, Piece, Quoted, put};
use crate::codegen::{Location, Reg, Symbol};
use crate::ir::{FuncId, Globals, Kind, RelOp, Temps};
use crate::source::Source;
use crate::tac::Block;

/// The text of the functions, between a heading and the program's data.
pub fn file(target: &X86, functions: &[String]) -> String {
    let (globals, data, source) = (target.globals, &target.data, target.source);
    let mut text = String::with_capacity(functions.iter().map(String::len).sum::<usize>() + 4096);
    let out = &mut text;
    LineMarker::file(source, out);
    put!(out, "\t.text\n");
    functions.iter().for_each(|function| put!(out, **function));

    let name = |symbol| Name(symbol, globals);
    let string = |label: &dyn Piece, bytes: &[u8], out: &mut String| {
        put!(
            out,
            "\t.p2align 3\n",
            label,
            ":\n\t.long 0, ",
            bytes.len(),
            "\n\t.ascii ",
            Quoted(bytes),
            '\n'
        );
    };
    put!(out, "\n\t.section .rodata\n");
    for &id in &data.strings {
        string(&name(Symbol::String(id)), &globals.strings[id], out);
    }
    string(&"tiger.file", source.name().as_bytes(), out);

    put!(
        out,
        "\n\t.section .data.rel.ro,\"aw\"\n\t.p2align 3\n\t.globl tiger_program\ntiger_program:\n"
    );
    put!(
        out,
        "\t.quad ",
        name(Symbol::Function(FuncId::MAIN)),
        ", tiger.roots, ",
        data.roots.len()
    );
    put!(out, ", ", target.options.heap_size, ", ", target.options.stack_size, ", tiger.file\n");

    put!(out, "\n\t.bss\n\t.p2align 3\ntiger.roots:\n");
    for (places, size) in [(&data.roots, 8), (&data.ints, 4)] {
        places
            .iter()
            .for_each(|&place| put!(out, name(Symbol::Static(place)), ":\t.zero ", size, '\n'));
    }
    if target.argument_bytes() > 0 {
        put!(
            out,
            "\t.p2align 3\n",
            name(Symbol::Arguments),
            ":\t.zero ",
            target.argument_bytes(),
            '\n'
        );
    }
    put!(out, "\n\t.section .note.GNU-stack,\"\",@progbits\n");
    text
}

struct Name<'a>(Symbol, &'a Globals);

impl Piece for Name<'_> {
    fn append_to(&self, out: &mut String) {
        self.0.write(self.1, out);
    }
}

pub struct Printer<'a> {
    pub globals: &'a Globals,
    /// For the names of temps. Finished code has none.
    pub temps: &'a Temps,
    /// What comes before the number in a label.
    pub labels: &'a str,
}

/// How much of a register an instruction means.
#[derive(Clone, Copy)]
enum View {
    General(Size),
    Xmm,
    Ymm,
}

const BYTE: View = View::General(Size::Byte);
const LONG: View = View::General(Size::Long);
const QUAD: View = View::General(Size::Quad);

#[rustfmt::skip]
const NARROW_NAMES: [[&str; 16]; 2] = [
    ["%al", "%cl", "%dl", "%bl", "%spl", "%bpl", "%sil", "%dil",
     "%r8b", "%r9b", "%r10b", "%r11b", "%r12b", "%r13b", "%r14b", "%r15b"],
    ["%eax", "%ecx", "%edx", "%ebx", "%esp", "%ebp", "%esi", "%edi",
     "%r8d", "%r9d", "%r10d", "%r11d", "%r12d", "%r13d", "%r14d", "%r15d"],
];

fn suffix(size: Size) -> char {
    ['b', 'l', 'q'][size as usize]
}

fn condition(op: RelOp) -> &'static str {
    ["e", "ne", "l", "le", "g", "ge", "b", "be", "a", "ae"][op as usize]
}

impl Printer<'_> {
    /// A finished function, with its source lines and what a debugger needs to know.
    pub fn function(globals: &Globals, source: &Source, code: &Code) -> String {
        let (name, mut labels) = (Name(code.symbol, globals), String::new());
        put!(&mut labels, ".L", name, '.');
        let printer = Printer { globals, temps: &Temps::new(), labels: &labels };
        let mut marker = LineMarker::new(source, true);
        let mut text = String::with_capacity(200 + 32 * code.instrs.len());
        let out = &mut text;
        put!(out, "\n\t.p2align 4\n\t.type ", name, ", @function\n", name, ":\n\t.cfi_startproc\n");
        if code.symbol == Symbol::Function(FuncId::MAIN) {
            // Backtraces end here, since the runtime's frames are on another stack.
            put!(out, "\t.cfi_undefined %rip\n");
        }
        for (instr, span) in &code.instrs {
            if !matches!(instr, Instr::Label(_) | Instr::Align(_) | Instr::Depth(_)) {
                marker.mark(*span, out);
            }
            if !matches!(instr, Instr::Label(_)) {
                out.push('\t');
            }
            printer.instr(instr, out);
            out.push('\n');
        }
        put!(out, "\t.cfi_endproc\n\t.size ", name, ", .-", name, '\n');
        for (table, entries) in &code.tables {
            put!(
                out,
                "\t.section .data.rel.ro,\"aw\"\n\t.p2align 3\n",
                *labels,
                table.as_u32(),
                ":\n"
            );
            entries.iter().for_each(|label| put!(out, "\t.quad ", *labels, label.as_u32(), '\n'));
            put!(out, "\t.text\n");
        }
        text
    }

    /// Appends one instruction, with no indent or line end.
    pub fn instr(&self, instr: &Instr, out: &mut String) {
        use View::{General, Xmm, Ymm};
        // The mnemonic's pieces, then each operand in the order of the text, with its view.
        macro_rules! line {
            ($($piece:expr),+; $($operand:expr => $view:expr),+) => {{
                put!(out, $($piece),+);
                self.operands(&[$(($operand.into(), $view)),+], out);
            }};
        }
        match *instr {
            Instr::Label(label) => put!(out, self.labels, label.as_u32(), ':'),
            Instr::Align(bytes) => put!(out, ".p2align ", bytes.ilog2()),
            Instr::Depth(bytes) => put!(out, ".cfi_def_cfa_offset ", bytes + 8),
            Instr::Mov(size, dst, src) => {
                line!("mov", suffix(size); src => General(size), dst => General(size))
            }
            Instr::MovAbs(dst, bytes) => {
                put!(out, "movabsq $", i64::from_le_bytes(bytes), ", ");
                self.reg(dst, QUAD, out);
            }
            Instr::ZeroExtend(dst, src) => line!("movzbl"; src => BYTE, dst => LONG),
            Instr::SignExtend(dst, src) => line!("movslq"; src => LONG, dst => QUAD),
            Instr::Lea(size, dst, address) => {
                line!("lea", suffix(size); address => QUAD, dst => General(size))
            }
            Instr::Alu(op, size, dst, src) => {
                let name = ["add", "sub", "and", "or", "xor", "cmp", "test"][op as usize];
                line!(name, suffix(size); src => General(size), dst => General(size));
            }
            Instr::Mul(size, dst, src) => {
                line!("imul", suffix(size); src => General(size), dst => General(size))
            }
            Instr::MulImmediate(size, dst, src, factor) => {
                line!("imul", suffix(size); factor => LONG, src => General(size), dst => General(size));
            }
            Instr::Neg(dst) => line!("negl"; dst => LONG),
            Instr::Shift(op, size, dst, count) => {
                let name = ["shl", "shr", "sar"][op as usize];
                line!(name, suffix(size); i32::from(count) => BYTE, dst => General(size));
            }
            Instr::Cltd => put!(out, "cltd"),
            Instr::Idiv(divisor) => line!("idivl"; divisor => LONG),
            Instr::Div(divisor) => line!("divl"; divisor => LONG),
            Instr::Set(op, dst) => line!("set", condition(op); dst => BYTE),
            Instr::Cmov(op, size, dst, src) => {
                line!("cmov", condition(op); src => General(size), dst => General(size))
            }
            Instr::Push(src) => line!("pushq"; src => QUAD),
            Instr::Pop(dst) => line!("popq"; dst => QUAD),
            Instr::Jump(label) => put!(out, "jmp ", self.labels, label.as_u32()),
            Instr::JumpIf(op, label) => {
                put!(out, 'j', condition(op), ' ', self.labels, label.as_u32())
            }
            Instr::JumpThrough(address) => {
                put!(out, "jmp *");
                self.memory(address, out);
            }
            Instr::JumpTo(symbol) => put!(out, "jmp ", Name(symbol, self.globals)),
            Instr::Call(symbol) => put!(out, "call ", Name(symbol, self.globals)),
            Instr::Ret => put!(out, "ret"),
            Instr::Trap => put!(out, "ud2"),
            Instr::VectorMov(dst, src) => line!("vmovdqu"; src => Ymm, dst => Ymm),
            Instr::Packed(op, dst, a, b) => {
                #[rustfmt::skip]
                let names = [
                    "vpaddd", "vpsubd", "vpmulld", "vpand", "vpor", "vpxor", "vpminsd", "vpmaxsd",
                    "vpcmpeqd", "vpcmpgtd", "vpmuludq", "vpackusdw", "vpackuswb",
                ];
                line!(names[op as usize]; b => Ymm, a => Ymm, dst => Ymm);
            }
            Instr::PackedImmediate(op, dst, src, byte) => {
                let name = ["vpslld", "vpsrld", "vpsrad", "vpsrlq", "vpshufd"][op as usize];
                line!(name; i32::from(byte) => BYTE, src => Ymm, dst => Ymm);
            }
            Instr::Blend(dst, no, yes, mask) => {
                line!("vpblendvb"; mask => Ymm, yes => Ymm, no => Ymm, dst => Ymm)
            }
            Instr::BlendOdd(dst, even, odd) => {
                line!("vpblendd"; 0xaa => BYTE, odd => Ymm, even => Ymm, dst => Ymm)
            }
            Instr::ToVector(Size::Quad, dst, src) => line!("vmovq"; src => QUAD, dst => Xmm),
            Instr::ToVector(_, dst, src) => line!("vmovd"; src => LONG, dst => Xmm),
            Instr::FromVector(Size::Quad, dst, src) => line!("vmovq"; src => Xmm, dst => QUAD),
            Instr::FromVector(_, dst, src) => line!("vmovd"; src => Xmm, dst => LONG),
            Instr::Broadcast(dst, src) => line!("vpbroadcastd"; src => Xmm, dst => Ymm),
            Instr::WidenBytes(dst, src) => line!("vpmovzxbd"; src => Xmm, dst => Ymm),
            Instr::UpperHalf(dst, src) => line!("vextracti128"; 1 => BYTE, src => Ymm, dst => Xmm),
            Instr::ZeroUpper => put!(out, "vzeroupper"),
        }
    }

    /// Appends an instruction from before [`finish`](super::finish), in a block with these successors.
    pub(super) fn abstract_instr(&self, instr: &Abstract, successors: &[Block], out: &mut String) {
        let mut line = |name: &str, operands: &[(Operand, View)]| {
            put!(out, name);
            self.operands(operands, out);
        };
        match *instr {
            Abstract::Real(instr) => self.instr(&instr, out),
            Abstract::Copy(Kind::Vector, dst, src) => self.instr(&Instr::VectorMov(dst, src), out),
            Abstract::Copy(kind, dst, src) => {
                self.instr(&Instr::Mov(frame::size(kind), dst, src), out)
            }
            Abstract::Check(fault, op, size, a, b) => {
                put!(out, "check<", fault.name(), "> ");
                self.operand(a, View::General(size), out);
                put!(out, ' ', op.symbol(), ' ');
                self.operand(b, View::General(size), out);
            }
            Abstract::Divide(divisor) => line("divide", &[(divisor, LONG)]),
            Abstract::Allocate { object, size } => {
                line("allocate", &[(size.into(), LONG), (object.into(), QUAD)])
            }
            Abstract::Barrier(slot) => line("barrier", &[(slot.into(), QUAD)]),
            Abstract::PutByte { byte, scratch } => {
                line("putbyte", &[(byte, BYTE), (scratch.into(), QUAD)])
            }
            Abstract::GetByte { byte, scratch } => {
                line("getbyte", &[(scratch.into(), QUAD), (byte.into(), LONG)])
            }
            Abstract::Call { callee, .. } => self.instr(&Instr::Call(callee), out),
            Abstract::Branch(op) => {
                put!(
                    out,
                    'j',
                    condition(op),
                    " B",
                    successors[0].as_u32(),
                    " else B",
                    successors[1].as_u32()
                );
            }
            Abstract::Switch { value, scratch } => {
                line("switch", &[(value.into(), LONG), (scratch.into(), QUAD)]);
                successors.iter().for_each(|block| put!(out, ", B", block.as_u32()));
            }
            Abstract::Return { .. } => self.instr(&Instr::Ret, out),
            Abstract::TailCall { callee, .. } => {
                self.instr(&Instr::JumpTo(Symbol::Function(callee)), out)
            }
        }
    }

    fn operands(&self, operands: &[(Operand, View)], out: &mut String) {
        for (position, &(operand, view)) in operands.iter().enumerate() {
            if position > 0 {
                out.push(',');
            }
            out.push(' ');
            self.operand(operand, view, out);
        }
    }

    fn operand(&self, operand: Operand, view: View, out: &mut String) {
        match operand {
            Operand::Reg(reg) => self.reg(reg, view, out),
            Operand::Immediate(value) => put!(out, '$', value),
            Operand::Memory(memory) => self.memory(memory, out),
        }
    }

    fn reg(&self, reg: Reg, view: View, out: &mut String) {
        match (reg.location(), view) {
            (Location::Machine(number), View::General(size @ (Size::Byte | Size::Long))) => {
                put!(out, NARROW_NAMES[size as usize][usize::from(number)]);
            }
            (Location::Machine(number), View::Xmm) => put!(out, "%xmm", number - FIRST_VECTOR),
            (Location::Machine(number), _) => put!(out, NAMES[usize::from(number)]),
            (Location::Temp(temp), _) => put!(out, *self.globals.show_temp(self.temps, temp)),
            (Location::Slot(slot), _) => put!(out, "slot", slot.as_u32()),
        }
    }

    fn memory(&self, Memory { base, index, scale, offset }: Memory, out: &mut String) {
        match base {
            Base::Symbol(symbol) => symbol.write(self.globals, out),
            Base::Table(label) => put!(out, self.labels, label.as_u32()),
            Base::Reg(_) | Base::Frame(_) => {}
        }
        if offset > 0 && matches!(base, Base::Symbol(_) | Base::Table(_)) {
            out.push('+');
        }
        if offset != 0 {
            put!(out, offset);
        }
        out.push('(');
        match base {
            Base::Reg(reg) => self.reg(reg, QUAD, out),
            Base::Frame(frame) => put!(out, *self.globals.show_name(crate::ir::Name::Frame(frame))),
            Base::Symbol(_) | Base::Table(_) => put!(out, "%rip"),
        }
        if let Some(index) = index {
            out.push(',');
            self.reg(index, QUAD, out);
            if scale > 1 {
                put!(out, ',', scale);
            }
        }
        out.push(')');
    }
}
