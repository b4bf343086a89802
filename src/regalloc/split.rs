//! Gives a spilled value a second chance at a register in each innermost loop that uses it.
//!
//! Inside the loop its slot is replaced by a new temp, a *piece*, which is loaded on the way in
//! and stored on the way out. If the loop's calls are rare, the piece also steps aside into the
//! slot around each, so that it needs no callee-saved register. A piece that is spilled in its
//! turn goes back to the same slot, and its loads and stores vanish.

use rustc_hash::FxHashMap;

use super::{LiveSet, Liveness, Palette};
use crate::codegen::{Function, Instruction, Reg, Slot};
use crate::ir::{Kind, Temp};
use crate::support::Groups;
use crate::tac::{Block, LoopId};

/// The loop whose pieces a block would use.
pub fn region<I>(function: &Function<I>, block: Block) -> Option<LoopId> {
    let id = function.loops.around(block)?;
    let innermost = &function.loops.all[id];
    (innermost.height == 0 && !function.blocks[innermost.header].cold).then_some(id)
}

/// Makes pieces of the temps that `slot_of` gives a slot, and lists each with its slot.
pub fn split<I: Instruction>(
    function: &mut Function<I>,
    liveness: &Liveness,
    palette: &Palette,
    slot_of: impl Fn(Temp) -> Option<Slot>,
) -> Vec<(Temp, Slot)> {
    let mut splitter = Splitter {
        predecessors: function.predecessors(),
        live: LiveSet::new(function.temps.len()),
        function,
        liveness,
        palette,
        slot_of,
        pieces: FxHashMap::default(),
        made: Vec::new(),
        copies: Vec::new(),
    };
    for id in splitter.function.loops.all.keys() {
        if region(splitter.function, splitter.function.loops.all[id].header) == Some(id) {
            splitter.split_loop(id);
        }
    }
    let Splitter { made, mut copies, .. } = splitter;
    copies.sort_by_key(|&(block, place, _)| (block, place));
    for group in copies.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (block, place, _) = group[0];
        let data = &mut function.blocks[block];
        let at = if place == Place::Start { 0 } else { data.end() };
        data.insert(at, group.iter().map(|copy| copy.2));
    }
    made
}

/// Where in a block a copy goes. One loop's stores come before the next loop's loads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Start,
    LastStores,
    LastLoads,
}

#[derive(Clone, Copy)]
struct Piece {
    temp: Temp,
    kind: Kind,
    /// How often the loop mentions it.
    weight: f32,
    written: bool,
    crosses_border: bool,
    steps_aside: bool,
}

struct Splitter<'a, I, F> {
    function: &'a mut Function<I>,
    liveness: &'a Liveness,
    palette: &'a Palette,
    predecessors: Groups<Block, Block>,
    live: LiveSet,
    slot_of: F,
    /// Those of the current loop.
    pieces: FxHashMap<Slot, Piece>,
    made: Vec<(Temp, Slot)>,
    copies: Vec<(Block, Place, I)>,
}

impl<I: Instruction, F: Fn(Temp) -> Option<Slot>> Splitter<'_, I, F> {
    fn split_loop(&mut self, id: LoopId) {
        let blocks = self.function.loops.blocks(id).to_vec();
        let (loops, header) = (&self.function.loops, blocks[0]);
        let outside = |block: &Block| !loops.contains(id, *block);
        let entries: Vec<Block> =
            self.predecessors[header].iter().copied().filter(outside).collect();
        let mut exits = Vec::new();
        for &from in &blocks {
            let targets = self.function.blocks[from].successors.iter().copied().filter(outside);
            exits.extend(targets.map(|to| (to, from)));
        }
        exits.sort_unstable();
        let ways_out: Vec<&[(Block, Block)]> = exits.chunk_by(|a, b| a.0 == b.0).collect();

        self.choose(&blocks, ways_out.iter().map(|edges| edges[0].0));
        if self.pieces.is_empty() {
            return;
        }
        for (slot, piece) in self.among(&self.liveness.live_in[header]) {
            let load = I::copy(piece.kind, piece.temp.into(), slot.into());
            self.copies.extend(entries.iter().map(|&from| (from, Place::LastLoads, load)));
        }
        for edges in ways_out {
            let to = edges[0].0;
            let live = self.among(&self.liveness.live_in[to]);
            for (slot, piece) in live.into_iter().filter(|live| live.1.written) {
                let store = I::copy(piece.kind, slot.into(), piece.temp.into());
                if self.predecessors[to].len() == edges.len() {
                    self.copies.push((to, Place::Start, store));
                } else {
                    self.copies
                        .extend(edges.iter().map(|&(_, from)| (from, Place::LastStores, store)));
                }
            }
        }
        blocks.iter().for_each(|&block| self.rename(block));
    }

    /// Finds the slots for which a piece might pay, and makes its temp.
    fn choose(&mut self, blocks: &[Block], exits: impl Iterator<Item = Block>) {
        self.pieces.clear();
        let (mut calls, mut slots) = (0.0, Vec::new());
        for data in blocks.iter().map(|&block| &self.function.blocks[block]) {
            for line in &data.lines {
                calls += if self.palette.is_call(line) { data.frequency } else { 0.0 };
                for &temp in line.temps() {
                    let Some(slot) = (self.slot_of)(temp) else { continue };
                    let piece = self.pieces.entry(slot).or_insert_with(|| {
                        slots.push(slot);
                        let kind = self.function.slots[slot];
                        Piece {
                            temp,
                            kind,
                            weight: 0.0,
                            written: false,
                            crosses_border: false,
                            steps_aside: false,
                        }
                    });
                    piece.weight += data.frequency;
                    piece.written |= line.writes().contains(&temp);
                }
            }
        }
        for &temp in exits.chain([blocks[0]]).flat_map(|block| &self.liveness.live_in[block]) {
            if let Some(piece) = (self.slot_of)(temp).and_then(|slot| self.pieces.get_mut(&slot)) {
                piece.crosses_border = true;
            }
        }
        let rarely = self.function.blocks[blocks[0]].frequency / 8.0;
        for slot in slots {
            let mut piece = self.pieces.remove(&slot).expect("it was listed when it was added");
            piece.steps_aside =
                calls > 0.0 && calls * if piece.written { 3.0 } else { 1.5 } < piece.weight;
            if (piece.crosses_border || piece.steps_aside) && piece.weight > rarely {
                piece.temp = self.function.temps.push(self.function.temps[piece.temp]);
                self.pieces.insert(slot, piece);
                self.made.push((piece.temp, slot));
            }
        }
    }

    fn piece_for(&self, temp: Temp) -> Option<(Slot, Piece)> {
        (self.slot_of)(temp).and_then(|slot| Some((slot, *self.pieces.get(&slot)?)))
    }

    fn among(&self, temps: &[Temp]) -> Vec<(Slot, Piece)> {
        temps.iter().filter_map(|&temp| self.piece_for(temp)).collect()
    }

    fn rename(&mut self, block: Block) {
        self.live.reset(&self.liveness.live_out[block]);
        let old = std::mem::take(&mut self.function.blocks[block].lines);
        let mut lines = Vec::with_capacity(old.len());
        for mut line in old.into_iter().rev() {
            let mut aside = if self.palette.is_call(&line) {
                self.among(self.live.temps())
            } else {
                Vec::new()
            };
            aside.retain(|(_, piece)| piece.steps_aside);
            self.live.step_back(&line);
            let piece_for = |temp| self.piece_for(temp).map(|found| Reg::from(found.1.temp));
            if line.temps().iter().any(|&temp| piece_for(temp).is_some()) {
                line.rename(|reg| reg.temp().and_then(piece_for).unwrap_or(reg));
            }
            let copy = |kind, dst: Reg, src: Reg| line.with(I::copy(kind, dst, src));
            lines.extend(
                aside.iter().map(|&(slot, piece)| copy(piece.kind, piece.temp.into(), slot.into())),
            );
            lines.push(line);
            aside.retain(|(_, piece)| piece.written);
            lines.extend(
                aside.iter().map(|&(slot, piece)| copy(piece.kind, slot.into(), piece.temp.into())),
            );
        }
        lines.reverse();
        self.function.blocks[block].lines = lines;
    }
}
