//! `explore`, `show --format dot` and `--allocator backtracking`. `tests/browser` uses the page itself.

use pretty_assertions::assert_eq;

use crate::folder::{Folder, installed, run, targets};

const SUM: &str = include_str!("../../docs/sum.tig");

#[test]
fn the_page_is_one_file_and_always_the_same() {
    let folder = Folder::with(&[("sum.tig", SUM)]);
    folder.tigerc("explore sum.tig").success();
    assert_eq!(folder.names(), ["sum.html", "sum.tig"]);
    assert!(folder.read("sum.html") == folder.tigerc("explore sum.tig -o -").success());
    folder.tigerc("explore sum.tig -o sum.tig").fails(1, "would overwrite the program");
    folder.tigerc("explore sum.tig --target llvm").fails(64, "the page shows x86-64 and MIPS");
}

#[test]
fn a_program_with_errors_gets_a_page_and_its_status() {
    for (text, status) in
        [("1 + é", 2), ("/* \"", 2), ("", 3), ("let in", 3), ("x", 4), ("1 + \"\"", 5)]
    {
        let folder = Folder::with(&[("p.tig", text)]);
        folder.tigerc("explore p.tig").fails(status, "error");
        assert!(folder.read("p.html").starts_with("<!doctype html>"));
    }
}

#[test]
fn any_program_can_be_recorded() {
    let folder = Folder::with(&[]);
    for seed in 1..=3 {
        let program = folder.tigerc(&format!("generate --seed {seed} --size 60")).success();
        let page =
            run(&mut folder.command("explore - -o - --registers 6 --verify"), &program).success();
        assert!(page.ends_with("</html>\n"));
    }
}

#[test]
fn dot_draws_trees_and_graphs() {
    let folder = Folder::with(&[("sum.tig", SUM)]);
    let wanted = [
        ("ast", r#"label="OpExp >\nint""#),
        ("tree", r#"label="CJUMP GT → L1, L2\nCx""#),
        ("canon", r#"label="LABEL L0""#),
        ("tac", r#"n1_2 -> n1_1 [label="", style=bold]"#),
        ("ssa", " = φ(B0: n.0, B2: "),
        ("opt", r#"n1_1 -> n1_3 [label="false", style=solid]"#),
        ("interference", "[dir=none, style=dashed]"),
        ("colouring", r#"label="n.0\n%rsi""#),
    ];
    for (stage, part) in wanted {
        let dot = folder
            .tigerc(&format!("show {stage} sum.tig -O0 --format dot --function sum"))
            .success();
        assert!(dot.contains(part) && dot.matches("subgraph").count() == 1, "{stage}:\n{dot}");
        if installed("dot") {
            let whole = folder.tigerc(&format!("show {stage} sum.tig --format dot")).success();
            assert!(run(folder.program("dot").arg("-Tsvg"), &whole).success().contains("<svg"));
        }
    }
    folder.tigerc("show tokens sum.tig --format dot").fails(64, "have a dot format");
    folder.tigerc("show colouring sum.tig --format dot --target llvm").fails(64, "own back end");
}

#[test]
fn strings_stay_text_in_dot() {
    let folder = Folder::with(&[("p.tig", r#"print("\"]; \\N &lt; \n") + 1"#)]);
    let dot = folder.tigerc("show ast p.tig --format dot").success();
    if installed("dot") {
        let drawn = run(folder.program("dot").arg("-Tsvg"), &dot).success();
        assert!(drawn.contains(r">StringExp &quot;\&quot;]; \\N &amp;lt; \n&quot;<"), "{drawn}");
    }
}

#[test]
fn backtracking_avoids_a_spill_that_the_heuristic_makes() {
    let folder = Folder::with(&[("p.tig", include_str!("../../docs/awkward.tig"))]);
    // Three of the nine survive calls.
    let options = "p.tig -O0 --registers 9 --verify";
    for (allocator, spills) in [("heuristic", true), ("backtracking", false)] {
        let shown =
            folder.tigerc(&format!("show colouring {options} --allocator {allocator}")).success();
        assert!(
            shown.contains(
                "round 1: the heuristic spills with 9 registers; the fewest possible is 3"
            )
        );
        assert_eq!(shown.contains("slot0"), spills, "{shown}");
        let assembly =
            folder.tigerc(&format!("{options} -S -o - --allocator {allocator}")).success();
        assert_eq!(assembly.contains("(%rsp)"), spills, "{assembly}");
    }
    for target in targets() {
        let command = format!("run {options} --allocator backtracking --target {target}");
        assert_eq!(folder.tigerc(&command).success(), "0123456789");
    }
}
