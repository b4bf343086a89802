//! What the LLVM target promises, with each version of LLVM that it supports.

use std::fs;

use pretty_assertions::assert_eq;

use crate::folder::{Folder, installed, run};

/// The endings of the tools' names: the system's own version, and a recent one.
fn versions() -> impl Iterator<Item = &'static str> {
    let tools = ["clang", "lli", "opt"];
    ["", "-19"]
        .into_iter()
        .filter(move |version| tools.iter().all(|tool| installed(&format!("{tool}{version}"))))
}

/// Builds a program at both levels with each version, and gives each run's status and output.
fn outcomes(program: &str, input: &str, stress: &str) -> Vec<(i32, String)> {
    let folder = Folder::with(&[("a.tig", program)]);
    let mut outcomes = Vec::new();
    for (version, level) in versions().flat_map(|version| [(version, "-O0"), (version, "-O2")]) {
        // clang optimises even the book's code, which is what leaves it most to do.
        let mut build = folder.command(&format!("a.tig --target llvm --stack 1M {level}"));
        fs::write(folder.path("clang"), format!("exec clang{version} \"$@\" -O2")).unwrap();
        run(build.env("TIGER_CLANG", "sh clang"), "").success();
        let run = run(folder.program(folder.path("a")).env("TIGER_GC_STRESS", stress), input);
        outcomes.push((run.status, run.output));
    }
    outcomes
}

#[test]
fn the_verifier_accepts_generated_programs_which_promise_nothing_unproved() {
    let folder = Folder::with(&[]);
    for (seed, level) in (1..=6).zip(["-O0", "-O2", "-O2"].into_iter().cycle()) {
        let program = folder.tigerc(&format!("generate --seed {seed}")).success();
        let module =
            run(&mut folder.command(&format!("- -S -o - --target llvm {level}")), &program)
                .success();
        assert!(module.contains(" = phi ") && module.contains("!tbaa"));
        assert!(![" nsw ", " nuw ", "mustprogress"].iter().any(|promise| module.contains(promise)));
        for version in versions() {
            let mut verifier = folder.program(format!("opt{version}"));
            run(verifier.args(["-passes=verify", "-disable-output"]), &module).success();
        }
    }
}

#[test]
fn modules_compile_for_other_processors() {
    let folder = Folder::with(&[]);
    fs::write(folder.path("a.tig"), folder.tigerc("generate --size 100").success()).unwrap();
    folder.tigerc("a.tig -S --target llvm").success();
    for version in versions() {
        for triple in ["aarch64-linux-gnu", "arm64-apple-macos"] {
            let mut clang = folder.program(format!("clang{version}"));
            run(clang.args(["-target", triple, "-O1", "-Wno-override-module", "-c", "a.ll"]), "")
                .success();
        }
    }
}

#[test]
fn an_array_is_anchored_inside_a_loop_only_if_that_loop_can_collect() {
    for (also, is_inside) in [("row[k] of i", true), ("i", false)] {
        let program = format!(
            "let type row = array of int
                 var k := ord(getchar())
                 var a := row[k] of 1
                 var total := 0
             in for i := k to k + 39 do (total := total + a[i - k]; {also}; ());
                printi(total)
             end"
        );
        let module = run(&mut Folder::with(&[]).command("- -S -o - -O0 --target llvm"), &program);
        let module = module.success();
        let in_loop = module.split_once("%total.").unwrap().1;
        let anchors = [&module, in_loop].map(|text| text.matches("asm sideeffect").count());
        assert_eq!(anchors, [1, usize::from(is_inside)]);
        for outcome in outcomes(&program, "7", "1") {
            assert_eq!(outcome, (0, "40".into()));
        }
    }
}

/// `get` is too large for our inliner but not for LLVM's, which then drops the store to `shared`.
#[test]
fn an_array_survives_when_llvm_forwards_its_load() {
    let bulk: Vec<_> = (3..43).map(|k| format!("printi(i * {k} + mode)")).collect();
    let bulk = bulk.join("; ");
    let program = format!(
        "let type row = array of int
             var shared := row[100] of 0
             var junk := row[100] of 0
             function get(i: int, mode: int): int =
                 (if mode <> 0 then ({bulk}); if i >= 0 & i < 30 then shared[i * 3] else 0)
             function churn(i: int) = (junk := row[100] of 1000; if i < 0 then (churn(i + 1); churn(i + 2)))
             function sum(value: int): int =
                 let var other := row[100] of 0
                     var a := (for k := 0 to 300 do churn(k); row[100] of value)
                     var total := 0
                     var j := 100000
                 in for k := 0 to 300 do churn(k);
                    while j > 0 do
                        (churn(j); shared := a; total := total + get(j, 0); shared := other; j := j - 1);
                    total
                 end
         in printiline(sum(7000)); printiline(sum(8000));
            if getchar() = \"x\" then printiline(get(ord(getchar()), 1) + get(ord(getchar()), 2))
         end"
    );
    for outcome in outcomes(&program, "", "100") {
        assert_eq!(outcome, (0, "203000\n232000\n".into()));
    }
}

#[test]
fn the_collector_finds_and_updates_static_variables() {
    let program = r#"
        let var first := "" var second := ""
            function grow(n: int): int =
                if n = 0 then 0
                else (first := concat(second, "ab"); second := concat(first, "c"); grow(n - 1) / 2 + n)
        in grow(ord(getchar()) - ord("4")); print(first); print(second) end"#;
    let module = run(&mut Folder::with(&[]).command("- -S -o - --target llvm"), program).success();
    assert!(module.contains("@roots = internal global [2 x i8*]"));
    for outcome in outcomes(program, "7", "1") {
        assert_eq!(outcome, (0, "abcabcababcabcabc".into()));
    }
}

#[test]
fn endless_recursion_overflows() {
    let program = r#"let function f(n: int): int = 1 + f(n + 1) in print("x"); printi(f(0)) end"#;
    for outcome in outcomes(program, "", "0") {
        assert_eq!(outcome, (120, "x".into()));
    }
}

#[test]
fn tail_calls_take_no_stack_whatever_their_arguments() {
    let program = "
        let function few(n: int, sum: int): int =
                if n = 0 then sum else if n = 77 then many(n - 1, sum, 0, 0, 0, 0, 0, 0, 0, 1)
                else many(n - 1, sum, n, n, n, n, n, n, -6 * n, 1)
            function many(n: int, sum: int, a: int, b: int, c: int, d: int, e: int, f: int, g: int, h: int): int =
                few(n, sum + a + b + c + d + e + f + g + h)
        in printi(few(ord(getchar()) * 100000, 0)) end";
    let folder = Folder::with(&[("a.tig", program)]);
    let options = "--target llvm --disable inline --stack 64K";
    assert!(
        folder
            .tigerc(&format!("a.tig -S -o - {options}"))
            .success()
            .contains("musttail call tailcc")
    );
    for version in versions() {
        let mut command = folder.command(&format!("run a.tig {options}"));
        assert_eq!(
            run(command.env("TIGER_LLI", format!("lli{version}")), "7").success(),
            "5500000"
        );
    }
}
