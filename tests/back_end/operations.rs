//! Every operation of three-address code, on edge values and in every shape of tree.
//!
//! The optimiser brings in most operations only now and then, so these programs are built directly.
//! The builder knows each value as it goes, and so what the program must print.

use fastrand::Rng;
use pretty_assertions::assert_eq;
use tigerc::codegen::Options;
use tigerc::ir::BinOp::*;
use tigerc::ir::{
    BinOp, ELEMENTS_OFFSET, Fault, FuncId, Home, Kind, LANES, Place, PlaceInfo, RelOp, Runtime,
    Temp, Temps, Width,
};
use tigerc::pipeline::Level;
use tigerc::source::Span;
use tigerc::tac::{
    self, Address, Block, BlockData, Condition, Exit, ExitKind, Function, Instr, Op, Operand,
};
use tigerc::target::x86_64::X86;

use crate::native::Executable;

const LENGTH: usize = 24;
const EDGES: [i32; 17] = [0, 1, -1, 2, 3, 4, 5, 7, 8, 9, 10, 33, 127, 128, 255, i32::MAX, i32::MIN];
const LANEWISE: [BinOp; 8] = [Plus, Minus, Mul, And, Or, Xor, Min, Max];
const RELATIONS: [RelOp; 10] = {
    use RelOp::*;
    [Eq, Ne, Lt, Le, Gt, Ge, ULt, ULe, UGt, UGe]
};

#[test]
fn operations_compute_what_they_should() {
    for seed in 0..24 {
        let (source, mut program) = crate::compile("()", &crate::at(Level::Book));
        let places = [Width::Int, Width::Byte].map(|width| {
            program.globals.places.push(PlaceInfo {
                name: "a[]".into(),
                home: Home::Element,
                width,
            })
        });
        let (function, expected) = Builder::new(seed, places).finish(400);
        tac::verify(&program.globals, &function, tac::Form::Plain).unwrap();
        program.functions = vec![function];
        let options = Options {
            optimise: seed % 2 == 0,
            unchecked: seed % 4 == 1,
            registers: (seed % 3 == 0).then_some(6),
            verify: true,
            ..Options::default()
        };
        let target = X86::new(&program.globals, &program.functions, &source, options);
        let printed = Executable::new(&target.assembly(program.functions)).output();
        assert_eq!(printed, expected, "seed {seed}");
    }
}

/// What an operand holds: one int, or one for each lane.
type Lanes = Vec<i32>;

struct Builder {
    random: Rng,
    function: Function,
    block: Block,
    /// More of each kind than there are registers, each assigned many times.
    variables: Vec<(Temp, Lanes)>,
    /// An array of ints and one of bytes.
    arrays: Vec<(Temp, Place, Vec<i32>)>,
    kinds: Vec<Kind>,
    expected: String,
}

fn width(kind: Kind) -> usize {
    if kind == Kind::Vector { LANES as usize } else { 1 }
}

impl Builder {
    fn new(seed: u64, places: [Place; 2]) -> Self {
        let mut function = Function::new(FuncId::MAIN, Vec::new(), Temps::new());
        let block = function.blocks.push(BlockData::default());
        let has_vectors = is_x86_feature_detected!("avx2");
        let kinds =
            if has_vectors { vec![Kind::Int, Kind::Int, Kind::Vector] } else { vec![Kind::Int] };
        let (random, expected) = (Rng::with_seed(seed), String::new());
        let mut this =
            Self { random, function, block, variables: vec![], arrays: vec![], kinds, expected };
        for place in places {
            let op = Op::runtime(Runtime::NewArray(place), &[(LENGTH as i32).into(), 7.into()]);
            let array = this.define(Kind::Pointer, op);
            this.arrays.push((array, place, vec![7; LENGTH]));
        }
        let flag = this.define(Kind::Int, Op::HasVectors);
        this.print(flag.into(), has_vectors.into());
        for _ in 0..18 {
            let first = this.constant();
            let temp = this.define(Kind::Int, Op::Copy(first.into()));
            this.variables.push((temp, vec![first]));
            if has_vectors {
                let (op, lanes) = this.spread(temp.into(), first);
                let temp = this.define(Kind::Vector, op);
                this.variables.push((temp, lanes));
            }
        }
        this
    }

    fn finish(mut self, steps: usize) -> (Function, String) {
        for _ in 0..steps {
            let kind = *self.random.choice(&self.kinds).unwrap();
            match self.random.u8(..16) {
                0..6 => self.assign(kind),
                6..9 => self.store(kind),
                9 => self.update(),
                10 => self.branch(),
                11 => self.switch(),
                12 => {
                    let (condition, holds) = self.condition(Kind::Int, 2);
                    let condition = if holds[0] { condition } else { condition.negated() };
                    self.emit(None, Op::Check(Fault::Index, condition));
                }
                _ => {
                    let (operand, lanes) = self.tree(Kind::Int, 3);
                    self.print(operand, lanes[0]);
                }
            }
        }
        self.function.blocks[self.block].exit =
            Exit::leave(ExitKind::Return(None), Span::default());
        self.function.reorder();
        (self.function, self.expected)
    }

    fn emit(&mut self, dst: Option<Temp>, op: Op) {
        let instr = Instr { dst: dst.into(), ..Instr::effect(op, Span::default()) };
        self.function.blocks[self.block].instrs.push(instr);
    }

    fn define(&mut self, kind: Kind, op: Op) -> Temp {
        let temp = self.function.new_temp(kind);
        self.emit(Some(temp), op);
        temp
    }

    fn print(&mut self, operand: Operand, value: i32) {
        self.emit(None, Op::runtime(Runtime::PrintInt, &[operand]));
        self.emit(None, Op::runtime(Runtime::PutByte, &[10.into()]));
        self.expected += &format!("{value}\n");
    }

    fn constant(&mut self) -> i32 {
        if self.random.bool() { self.random.i32(..) } else { self.random.choice(EDGES).unwrap() }
    }

    fn variable(&mut self, kind: Kind) -> usize {
        let fits = |&index: &usize| self.variables[index].1.len() == width(kind);
        self.random.choice((0..self.variables.len()).filter(fits).collect::<Vec<_>>()).unwrap()
    }

    fn assign(&mut self, kind: Kind) {
        let (op, lanes) = self.operation(kind, 2);
        // Often one of the operands, which a two-address instruction must not overwrite too soon.
        let mut index = self.variable(kind);
        op.operands(|operand| {
            let is_it =
                |(temp, old): &(Temp, Lanes)| operand == (*temp).into() && old.len() == lanes.len();
            index = self
                .variables
                .iter()
                .position(is_it)
                .filter(|_| self.random.bool())
                .unwrap_or(index);
        });
        self.emit(Some(self.variables[index].0), op);
        self.variables[index].1 = lanes;
    }

    /// An address, with the number of its array and its element.
    fn address(&mut self) -> (Address, usize, usize) {
        let (array, element) = (self.random.usize(..2), self.random.usize(..LENGTH - 8));
        let mut index = Operand::Const(element as i32);
        if self.random.bool() {
            index = self.define(Kind::Int, Op::Copy(index)).into();
        }
        let (base, place, _) = self.arrays[array];
        (Address { base: base.into(), index, offset: ELEMENTS_OFFSET, place }, array, element)
    }

    fn store(&mut self, kind: Kind) {
        let (mut value, (address, array, element)) = (self.tree(kind, 2), self.address());
        if array == 1 {
            let mask = if kind == Kind::Int {
                255.into()
            } else {
                self.define(kind, Op::Spread(255.into(), 0)).into()
            };
            let masked = self.define(kind, Op::Binary(And, value.0, mask));
            value = (masked.into(), value.1.iter().map(|lane| lane & 255).collect());
        }
        self.emit(None, Op::Store(address, value.0));
        self.arrays[array].2[element..][..width(kind)].copy_from_slice(&value.1);
    }

    /// Loads an element and stores something made from it, perhaps with another store between.
    fn update(&mut self) {
        let (address, 0, element) = self.address() else { return };
        let mut operands =
            [(self.define(Kind::Int, Op::Load(address)).into(), self.arrays[0].2[element]); 2];
        if self.random.bool() {
            self.store(Kind::Int);
        }
        let (other, lanes) = self.tree(Kind::Int, 1);
        operands[self.random.usize(..2)] = (other, lanes[0]);
        let (op, [(a, x), (b, y)]) = (self.random.choice(LANEWISE).unwrap(), operands);
        let result = self.define(Kind::Int, Op::Binary(op, a, b));
        self.emit(None, Op::Store(address, result.into()));
        self.arrays[0].2[element] = op.apply(x, y).unwrap();
    }

    fn branch(&mut self) {
        let (condition, holds) = self.condition(Kind::Int, 2);
        self.fan_out(ExitKind::Branch(condition), 2, (!holds[0]).into());
    }

    fn switch(&mut self) {
        let (value, lanes) = self.tree(Kind::Int, 1);
        let table: Vec<u32> = (0..6).map(|_| self.random.u32(..3)).collect();
        let taken = table.get(lanes[0] as usize).map_or(0, |&edge| edge as i32);
        self.fan_out(ExitKind::Switch(value, table), 3, taken);
    }

    /// Ends the block, and prints which of its edges was taken.
    fn fan_out(&mut self, kind: ExitKind, edges: i32, taken: i32) {
        let (from, way) = (self.block, self.function.new_temp(Kind::Int));
        let join = self.function.blocks.push(BlockData::default());
        self.function.blocks[from].exit.kind = kind;
        for edge in 0..edges {
            let exit = Exit::jump(join.into(), Span::default());
            self.block = self.function.blocks.push(BlockData { exit, ..BlockData::default() });
            self.function.blocks[from].exit.edges.push(self.block.into());
            self.emit(Some(way), Op::Copy(edge.into()));
        }
        self.block = join;
        self.print(way.into(), taken);
    }

    fn tree(&mut self, kind: Kind, depth: u32) -> (Operand, Lanes) {
        match self.random.u32(..2 + 2 * depth) {
            0 if kind == Kind::Int => {
                let value = self.constant();
                (value.into(), vec![value])
            }
            0 | 1 => {
                let index = self.variable(kind);
                (self.variables[index].0.into(), self.variables[index].1.clone())
            }
            _ => {
                let (op, lanes) = self.operation(kind, depth - 1);
                (self.define(kind, op).into(), lanes)
            }
        }
    }

    fn condition(&mut self, kind: Kind, depth: u32) -> (Condition, Vec<bool>) {
        let op = RELATIONS[self.random.usize(..if kind == Kind::Vector { 6 } else { 10 })];
        let ((a, x), (b, y)) = (self.tree(kind, depth), self.tree(kind, depth / 2));
        (Condition { op, a, b }, x.iter().zip(y).map(|(&x, y)| op.holds(x, y)).collect())
    }

    fn spread(&mut self, first: Operand, value: i32) -> (Op, Lanes) {
        let step = self.constant();
        (
            Op::Spread(first, step),
            (0..LANES).map(|lane| value.wrapping_add(lane.wrapping_mul(step))).collect(),
        )
    }

    fn operation(&mut self, kind: Kind, depth: u32) -> (Op, Lanes) {
        let is_int = kind == Kind::Int;
        let (a, x) = self.tree(kind, depth);
        let binary = |op: BinOp, b, y: &[i32]| {
            let lanes = x.iter().zip(y.iter().cycle()).map(|(&x, &y)| op.apply(x, y).unwrap());
            (Op::Binary(op, a, b), lanes.collect())
        };
        match self.random.u8(..16) {
            0..3 => {
                let (address, array, element) = self.address();
                (Op::Load(address), self.arrays[array].2[element..][..width(kind)].to_vec())
            }
            3 => {
                let count =
                    if self.random.bool() { self.random.i32(1..4) } else { self.random.i32(1..32) };
                binary(
                    self.random.choice([LShift, RShift, ARShift]).unwrap(),
                    count.into(),
                    &[count],
                )
            }
            4 => {
                let (shift, factor) = (self.random.u8(..32), self.constant());
                binary(
                    if self.random.bool() { MulHigh(shift) } else { UMulHigh(shift) },
                    factor.into(),
                    &[factor],
                )
            }
            5 if is_int => match self.tree(kind, depth) {
                (_, y) if y[0] == 0 => (Op::Copy(a), x),
                (b, y) if x[0] >= 0 && y[0] > 0 => {
                    binary(self.random.choice([UDiv, URem]).unwrap(), b, &y)
                }
                (b, y) => binary(self.random.choice([Div, Rem]).unwrap(), b, &y),
            },
            5 => {
                let (first, value) = self.tree(Kind::Int, depth);
                self.spread(first, value[0])
            }
            6 | 7 => {
                let ((condition, holds), (b, y)) =
                    (self.condition(kind, depth), self.tree(kind, depth));
                let lanes =
                    (0..width(kind)).map(|lane| if holds[lane] { x[lane] } else { y[lane] });
                (Op::Select(condition, a, b), lanes.collect())
            }
            8 if is_int => {
                let (condition, holds) = self.condition(kind, depth);
                (Op::truth(condition), vec![holds[0].into()])
            }
            9 if is_int && self.kinds.contains(&Kind::Vector) => {
                let op = self.random.choice([Plus, Min, Max, And, Or, Xor]).unwrap();
                let (vector, lanes) = self.tree(Kind::Vector, depth);
                (
                    Op::Reduce(op, vector),
                    lanes.into_iter().reduce(|x, y| op.apply(x, y).unwrap()).into_iter().collect(),
                )
            }
            choice => {
                let (b, y) = self.tree(kind, depth);
                binary(
                    if choice == 10 { Plus } else { self.random.choice(LANEWISE).unwrap() },
                    b,
                    &y,
                )
            }
        }
    }
}
