//! The allocator against the checker, and the checker against wrong allocations.

use proptest::prelude::*;
use tigerc::codegen::{BlockData, Function, Instruction, Options, Reg, Role, Target};
use tigerc::generate;
use tigerc::pipeline::Level;
use tigerc::regalloc::{self, Palette};
use tigerc::tac::{Block, Table};
use tigerc::target::x86_64::{Abstract, X86};

type Blocks = Table<Block, BlockData<Abstract>>;

/// Splits live ranges at either level, so that plain code can be made to need that.
fn palette(target: &X86, registers: usize) -> Palette {
    let options = Options { optimise: true, registers: Some(registers), ..Options::default() };
    Palette::new(target.registers(), &options)
}

/// Each function of a program, before allocation and after.
fn allocations(text: &str, level: Level, registers: usize) -> Vec<(Blocks, Function<Abstract>)> {
    let options = crate::at(level);
    let (source, program) = crate::compile(text, &options);
    let target = X86::new(&program.globals, &program.functions, &source, options.for_back_end());
    let allocate = |function| {
        let mut function = target.munch(function);
        let before = function.blocks.clone();
        regalloc::allocate(&mut function, &palette(&target, registers));
        (before, function)
    };
    program.functions.iter().map(allocate).collect()
}

fn generated(seed: u64) -> String {
    generate::program(&generate::Arguments { seed, size: 120, portable: false, read_input: false })
}

/// `count` variables, each read from input, with `middle` run while all of them are live.
fn crowded(count: usize, middle: &str) -> String {
    let declarations: String = (0..count).map(|n| format!("var v{n} := ord(getchar()) ")).collect();
    let uses: String = (0..count).map(|n| format!("; printi(v{n})")).collect();
    format!("let {declarations} in {middle}{uses} end")
}

fn mentions(instr: &Abstract, wanted: impl Fn(Reg, Role) -> bool) -> bool {
    let mut found = false;
    instr.regs(|reg, role| found |= wanted(reg, role));
    found
}

/// The instructions in loops that read or write a slot, outside any branch of the loop's body.
fn slot_traffic_in_loops(function: &Function<Abstract>) -> usize {
    let headers = function.loops.all.values().map(|data| &function.blocks[data.header]);
    let lines = headers.flat_map(|block| &block.lines);
    lines.filter(|line| mentions(line.instr(), |reg, _| reg.slot().is_some())).count()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_use_reads_its_value(seed: u64, registers in 6..=15usize, optimise: bool) {
        let level = if optimise { Level::Optimised } else { Level::Book };
        for (before, after) in allocations(&generated(seed), level, registers) {
            regalloc::check(&before, &after.blocks).unwrap();
        }
    }
}

#[test]
fn the_checker_misses_no_lost_copy_or_wrong_register() {
    let text = crowded(9, "for i := 1 to v8 do (v0 := v0 * v1 + i; if v0 > v2 then printi(v3))");
    let (before, after) = allocations(&text, Level::Book, 6).remove(0);
    let (mut dropped, mut redirected) = (0, 0);
    for (block, data) in after.blocks.iter() {
        for (index, line) in data.lines.iter().enumerate() {
            let rejects = |change: &dyn Fn(&mut BlockData<Abstract>)| {
                let mut wrong = after.blocks.clone();
                change(&mut wrong[block]);
                assert!(regalloc::check(&before, &wrong).is_err(), "{block}: {:?}", *line.instr());
            };
            if line.instr().as_copy().is_some_and(|(dst, _)| dst.slot().is_some()) {
                rejects(&|data| _ = data.lines.remove(index));
                dropped += 1;
            }
            if mentions(line.instr(), |_, role| role == Role::Use) {
                // With six registers, this one never holds anything.
                let unused = Reg::machine(14);
                let redirect =
                    |reg: &mut Reg, role, _| *reg = if role == Role::Use { unused } else { *reg };
                rejects(&|data| data.lines[index].edit(|instr| instr.regs_mut(redirect)));
                redirected += 1;
            }
        }
    }
    assert!(dropped >= 5 && redirected >= 20, "{dropped} and {redirected}");
}

#[test]
fn the_checker_catches_two_live_values_in_one_place() {
    let options = crate::at(Level::Book);
    let (source, program) = crate::compile(&crowded(2, "printi(0)"), &options);
    let target = X86::new(&program.globals, &program.functions, &source, options.for_back_end());
    let palette = palette(&target, 15);
    // Both in one callee-saved register, and then apart but in registers that a call overwrites.
    for wrong in [[3, 3], [8, 9]] {
        let mut function = target.munch(&program.functions[0]);
        let before = function.blocks.clone();
        regalloc::allocate_with(&mut function, &palette, |function, graph| {
            let mut colouring = regalloc::colour(graph, &palette, |_| ());
            let variables = graph.temps().filter(|&temp| function.temps[temp].variable.is_some());
            variables
                .zip(wrong)
                .for_each(|(temp, number)| colouring[temp] = Some(Reg::machine(number)));
            colouring
        });
        let error = regalloc::check(&before, &function.blocks).unwrap_err().to_string();
        assert!(error.contains("does not hold"), "{error}");
    }
}

#[test]
fn values_spilled_outside_a_loop_have_registers_inside_it() {
    let middle = "flush(); for i := 1 to v0 do v1 := v1 * v2 + v3 * v4 + v5 * v6 + v7 * v8 + v9";
    let (_, after) = allocations(&crowded(20, middle), Level::Book, 15).remove(0);
    assert!(after.slots.len() >= 14);
    assert_eq!(slot_traffic_in_loops(&after), 0);
}

#[test]
fn values_that_are_never_live_together_share_slots() {
    let once = crowded(12, "flush()");
    let slots = |text: &str| allocations(text, Level::Book, 6)[0].1.slots.len();
    assert!(slots(&once) >= 10);
    assert_eq!(slots(&format!("({once}; {once}; {once})")), slots(&once));
}

#[test]
fn constants_are_made_again_instead_of_stored() {
    let text = crowded(12, "flush()").replace("ord(getchar())", "12345");
    assert_eq!(allocations(&text, Level::Book, 6)[0].1.slots.len(), 0);
}

#[test]
fn a_thousand_values_can_be_live_at_once() {
    let text = crowded(1000, "while v0 > 0 do (v0 := v0 - v999; v500 := v500 + 1)");
    let (before, after) = allocations(&text, Level::Book, 15).remove(0);
    regalloc::check(&before, &after.blocks).unwrap();
    assert_eq!(slot_traffic_in_loops(&after), 0);
}

#[test]
fn a_huge_function_takes_few_rounds() {
    let step = |n: usize| {
        let [a, b, c, d] = [1, 7, 11, 13].map(|stride| n * stride % 30);
        format!(
            "for i := v{a} to v{b} do (v{c} := v{c} * v{d} + v{a} / (i + v{b}); if v{d} > i then flush());"
        )
    };
    let text = crowded(30, &((0..600).map(step).collect::<String>() + "flush()"));
    let options = crate::at(Level::Book);
    let (source, program) = crate::compile(&text, &options);
    let target = X86::new(&program.globals, &program.functions, &source, options.for_back_end());
    for registers in [6, 15] {
        let palette = palette(&target, registers);
        let (mut function, mut rounds) = (target.munch(&program.functions[0]), 0);
        let before = function.blocks.clone();
        regalloc::allocate_with(&mut function, &palette, |_, graph| {
            rounds += 1;
            regalloc::colour(graph, &palette, |_| ())
        });
        regalloc::check(&before, &function.blocks).unwrap();
        assert!(rounds <= 2, "{rounds} rounds");
    }
}

/// As in an interpreter's loop: many cases pass a value on, and one makes its successor too early.
#[test]
fn one_awkward_case_costs_the_others_no_copy() {
    let case = |n: i32| format!("if a[0] = {n} then (a[{n}] := old; new := old) else ");
    let text = format!(
        "let type row = array of int var a := row[99] of 0 var new := 0 var old := ord(getchar())
         in while 1 do ({} let var next := old * 13 in a[0] := old; new := next end; old := new) end",
        (1..=20).map(case).collect::<String>()
    );
    let (_, after) = allocations(&text, Level::Book, 15).remove(0);
    assert!(after.lines().filter(|line| line.instr().as_copy().is_some()).count() <= 3);
}
