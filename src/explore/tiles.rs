//! Records the tiles that maximal munch chose, on the trees that it saw.
//!
//! Each machine instruction names the three-address instruction at the root of its tile. One that
//! no machine instruction names was covered by the tile of its only user.

use rustc_hash::FxHashMap;

use super::model::{Line, NodeKind, Tiling, TreeNode, known};
use crate::ir::{Globals, Name, Temp};
use crate::source::Span;
use crate::support::deep;
use crate::tac::{Address, Block, Condition, Exit, ExitKind, Function, Op, Operand, Table};

/// A block's machine instructions, each with the index of its root.
pub type Selected = Vec<(u32, Line)>;

pub fn record(
    globals: &Globals,
    function: &Function,
    blocks: Vec<(Block, Selected)>,
) -> Vec<Tiling> {
    let uses = function.use_counts();
    let mut definitions = function.per_temp(0);
    let assigned = function.instrs().filter_map(|instr| instr.result());
    assigned.chain(function.params.iter().copied()).for_each(|temp| definitions[temp] += 1);
    let single: Table<Temp, bool> =
        uses.iter().map(|(temp, &n)| n == 1 && definitions[temp] == 1).collect();

    let mut tilings = Vec::new();
    for (block, selected) in blocks {
        let data = &function.blocks[block];
        let (mut heading, mut emitted) =
            (vec![Line::label(block)], vec![Vec::new(); data.instrs.len() + 1]);
        for (root, line) in selected {
            // What takes the arguments belongs to no tree.
            if line.span.is_none() && block == Block::ENTRY && root == 0 {
                heading.push(line);
            } else {
                emitted[root as usize].push(line);
            }
        }
        tilings.push(Tiling { nodes: Vec::new(), lines: heading });
        let (roots, subtrees) = find_trees(function, block, &single, &emitted);
        let mut drawer = Drawer {
            globals,
            function,
            block,
            subtrees,
            emitted,
            tiling: Tiling::default(),
            tiles: Vec::new(),
            at: (0, Span::default()),
        };
        tilings.extend(roots.into_iter().rev().map(|root| drawer.tree(root)));
    }
    tilings
}

/// The roots of a block's trees, last first, and the instruction that computes each subtree's temp.
/// A subtree with a tile of its own joins its user only if that keeps the instructions in order.
fn find_trees(
    function: &Function,
    block: Block,
    single: &Table<Temp, bool>,
    emitted: &[Vec<Line>],
) -> (Vec<usize>, FxHashMap<Temp, usize>) {
    let data = &function.blocks[block];
    let mut roots = vec![data.instrs.len()];
    let (mut subtrees, mut tree_of_user) = (FxHashMap::default(), FxHashMap::default());
    data.exit.kind.operands(|operand| _ = tree_of_user.insert(operand, roots[0]));
    for (index, instr) in data.instrs.iter().enumerate().rev() {
        let result = instr.result().filter(|&temp| single[temp]);
        let user = result.and_then(|temp| Some((temp, *tree_of_user.get(&temp.into())?)));
        let stands_alone = matches!(instr.op, Op::Call(..) | Op::New(..));
        let joins =
            |tree| emitted[index].is_empty() || roots.last() == Some(&tree) && !stands_alone;
        let tree = match user {
            Some((temp, tree)) if joins(tree) => {
                subtrees.insert(temp, index);
                tree
            }
            _ => {
                roots.push(index);
                index
            }
        };
        instr.op.operands(|operand| _ = tree_of_user.insert(operand, tree));
    }
    (roots, subtrees)
}

struct Drawer<'a> {
    globals: &'a Globals,
    function: &'a Function,
    block: Block,
    subtrees: FxHashMap<Temp, usize>,
    emitted: Vec<Vec<Line>>,
    tiling: Tiling,
    /// The root of each tile of the current tree.
    tiles: Vec<usize>,
    /// The tile and the source of the nodes being added.
    at: (usize, Span),
}

impl Drawer<'_> {
    fn tree(&mut self, root: usize) -> Tiling {
        let data = &self.function.blocks[self.block];
        self.tiles = vec![root];
        match data.instrs.get(root) {
            None => self.exit(&data.exit),
            Some(instr) => {
                self.at = (0, instr.span);
                let parent = instr.result().map(|result| {
                    let parent = self.statement(None, "MOVE", String::new());
                    self.temp(parent, result).defines = Some(self.name(result));
                    parent
                });
                self.op(parent, &instr.op);
            }
        }
        let mut tiles: Vec<(usize, usize)> = self.tiles.iter().copied().zip(0..).collect();
        tiles.sort_unstable();
        for (root, tile) in tiles {
            let lines = std::mem::take(&mut self.emitted[root]).into_iter();
            self.tiling.lines.extend(lines.map(|line| Line { tile: Some(tile), ..line }));
        }
        std::mem::take(&mut self.tiling)
    }

    fn name(&self, temp: Temp) -> String {
        self.globals.show_temp(&self.function.temps, temp)
    }

    fn node(&mut self, parent: Option<usize>, name: &str, detail: String, kind: NodeKind) -> usize {
        let (name, tile, span) = (name.into(), Some(self.at.0), known(self.at.1));
        let node = TreeNode { parent, name, detail, kind, tile, span, ..TreeNode::default() };
        self.tiling.nodes.push(node);
        self.tiling.nodes.len() - 1
    }

    fn statement(&mut self, parent: Option<usize>, name: &str, detail: String) -> usize {
        self.node(parent, name, detail, NodeKind::Statement)
    }

    /// A node over some operands. At the root of a tree it is a statement.
    fn over(&mut self, parent: Option<usize>, name: &str, detail: String, operands: &[Operand]) {
        let kind = if parent.is_some() { NodeKind::Expression } else { NodeKind::Statement };
        let this = self.node(parent, name, detail, kind);
        operands.iter().for_each(|&operand| self.operand(this, operand));
    }

    /// A temp needs no instruction, so it lies outside every tile.
    fn temp(&mut self, parent: usize, temp: Temp) -> &mut TreeNode {
        let this = self.node(Some(parent), "TEMP", self.name(temp), NodeKind::Leaf);
        let node = &mut self.tiling.nodes[this];
        (node.tile, node.values) = (None, vec![node.detail.clone()]);
        node
    }

    fn operand(&mut self, parent: usize, operand: Operand) {
        let (name, detail) = match operand {
            Operand::Const(value) => ("CONST", value.to_string()),
            Operand::Name(name @ Name::Frame(_)) => ("TEMP", self.globals.show_name(name)),
            Operand::Name(name) => ("NAME", self.globals.show_name(name)),
            Operand::Temp(temp) => {
                match self.subtrees.get(&temp) {
                    Some(&index) => deep(|| self.subtree(parent, index)),
                    None => drop(self.temp(parent, temp)),
                }
                return;
            }
        };
        self.node(Some(parent), name, detail, NodeKind::Leaf);
    }

    fn subtree(&mut self, parent: usize, index: usize) {
        let (outer, instr) = (self.at, &self.function.blocks[self.block].instrs[index]);
        self.at.1 = instr.span;
        if !self.emitted[index].is_empty() {
            self.at.0 = self.tiles.len();
            self.tiles.push(index);
        }
        self.op(Some(parent), &instr.op);
        self.at = outer;
    }

    fn op(&mut self, parent: Option<usize>, op: &Op) {
        let globals = self.globals;
        let (name, detail) = match *op {
            Op::Load(address) => return self.memory(parent, address),
            Op::Store(address, value) => {
                let this = self.statement(parent, "MOVE", String::new());
                self.memory(Some(this), address);
                return self.operand(this, value);
            }
            Op::Copy(operand) => match parent {
                Some(parent) => return self.operand(parent, operand),
                None => ("EXP", String::new()),
            },
            Op::Binary(op, ..) => ("BINOP", capitals(op)),
            Op::Select(Condition { op, .. }, ..) => ("SELECT", capitals(op)),
            Op::Check(fault, Condition { op, .. }) => {
                ("CHECK", format!("{} {}", fault.name(), capitals(op)))
            }
            Op::New(record, _) => ("NEW", globals.records[record].name.to_string()),
            Op::Call(callee, _) => ("CALL", globals.show_callee(callee).into()),
            _ => (&*capitals(op), String::new()),
        };
        let mut operands = Vec::new();
        op.operands(|operand| operands.push(operand));
        self.over(parent, name, detail, &operands);
    }

    fn memory(&mut self, parent: Option<usize>, Address { base, index, offset, place }: Address) {
        let name = format!("MEM<{}>", self.globals.places[place].name);
        let memory = self.node(parent, &name, String::new(), NodeKind::Expression);
        let mut sum = |needed: bool, parent| match needed {
            true => self.node(Some(parent), "BINOP", "PLUS".into(), NodeKind::Expression),
            false => parent,
        };
        let indexed = index != Operand::Const(0);
        let with_offset = sum(offset != 0, memory);
        let with_index = sum(indexed, with_offset);
        self.operand(with_index, base);
        if indexed {
            let size = Operand::Const(self.globals.size_of(place));
            self.over(Some(with_index), "BINOP", "MUL".into(), &[index, size]);
        }
        if offset != 0 {
            self.operand(with_offset, Operand::Const(offset));
        }
    }

    fn exit(&mut self, Exit { kind, edges, span }: &Exit) {
        self.at = (0, *span);
        let (name, detail) = match kind {
            ExitKind::Jump => ("JUMP", edges[0].to.to_string()),
            ExitKind::Branch(Condition { op, .. }) => {
                ("CJUMP", format!("{} → {}, {}", capitals(op), edges[0].to, edges[1].to))
            }
            ExitKind::TailCall(callee, _) => {
                ("TAIL CALL", self.globals.signatures[*callee].label.clone())
            }
            _ => (&*capitals(kind), String::new()),
        };
        let mut operands = Vec::new();
        kind.operands(|operand| operands.push(operand));
        self.over(None, name, detail, &operands);
    }
}

/// The name of an enum's variant, as the book would spell it.
fn capitals(variant: impl std::fmt::Debug) -> String {
    let shown = format!("{variant:?}");
    shown.split('(').next().unwrap_or_default().to_uppercase()
}
