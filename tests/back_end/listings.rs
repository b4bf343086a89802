//! The tiles that munch chooses, and the listings of each stage.

use tigerc::pipeline::{self, Level, MachineStage};

use crate::{assembly, at, compile};

const SUM: &str = "let type row = array of int
    function sum(a: row, n: int): int =
      let var total := 0 in for i := 0 to n - 1 do total := total + a[i]; total end
in printi(sum(row[4] of 2, 4)) end";

#[test]
fn each_stage_of_one_function() {
    let options = at(Level::Book);
    let (source, program) = compile(SUM, &options);
    for (name, stage) in [
        ("instructions", MachineStage::Instructions),
        ("liveness", MachineStage::Liveness),
        ("interference", MachineStage::Interference),
        ("colouring", MachineStage::Colouring),
    ] {
        insta::assert_snapshot!(
            name,
            pipeline::machine_listings(&program, &[1], stage, &source, &options).concat()
        );
    }
}

#[test]
fn the_assembly_of_a_whole_program() {
    insta::assert_snapshot!("assembly", assembly(SUM, &at(Level::Book)));
}

/// The mnemonics of a function with this body, less those that store its static link and return.
fn mnemonics(body: &str) -> String {
    let text = format!(
        "let type cell = {{n: int}} function f(a: int, b: int, c: cell): int = {body} in printi(f(1, 2, nil)) end"
    );
    let text = assembly(&text, &pipeline::Options { no_checks: true, ..at(Level::Book) });
    let lines = text.lines().skip_while(|line| *line != "f:").take_while(|line| *line != "\tret");
    let instrs =
        lines.filter(|line| !line.contains("%rsp")).filter_map(|line| line.strip_prefix('\t'));
    let mnemonics = instrs
        .filter(|line| !line.starts_with(['.', '#']))
        .filter_map(|line| line.split(' ').next());
    mnemonics.collect::<Vec<_>>().join(" ")
}

#[test]
fn one_instruction_covers_several_nodes() {
    assert_eq!(mnemonics("a + b * 4 + 7"), "leal");
    assert_eq!(mnemonics("a * 9"), "leal");
    assert_eq!(mnemonics("ord(chr(a))"), "movl cmpl jae");
    assert_eq!(mnemonics("c.n * 100"), "imull");
    assert_eq!(mnemonics("(c.n := c.n + a; 0)"), "addl xorl");
}

#[test]
fn a_load_is_not_folded_past_a_store_to_its_place() {
    assert!(mnemonics("c.n * (c.n := 1; 100)").starts_with("movl movl imull"));
}

#[test]
fn characters_and_allocation_call_nothing_on_the_common_path() {
    assert!(!mnemonics("ord(chr(a)) + ord(getchar()) + size(\"ab\")").contains("call"));
    assert!(!mnemonics("let var d := cell{n = a} in d.n end").contains("call"));
}

#[test]
fn an_early_return_builds_no_frame() {
    let text = "let type tree = {left: tree, right: tree, key: int}
        function show(t: tree) = if t <> nil then (show(t.left); flush(); show(t.right); printi(t.key))
        var t: tree := nil
    in while getchar() <> \"\" do t := tree{left = t, right = t, key = 1}; show(t) end";
    let text = assembly(text, &at(Level::Optimised));
    let lines: Vec<&str> = text.lines().skip_while(|line| *line != "show:").collect();
    let first = |start: &str| lines.iter().position(|line| line.starts_with(start)).unwrap();
    assert!(first("\tj") < first("\tpush"), "{text}");
    let branch = lines[first("\tj")].split(' ').nth(1).unwrap();
    let ways = [&lines[first("\tj") + 1..], &lines[first(&format!("{branch}:"))..]];
    let is_instr = |line: &&&str| !line.trim_start().starts_with(['.', '#']);
    assert!(ways.iter().any(|way| way.iter().find(is_instr) == Some(&"\tret")), "{text}");
}
