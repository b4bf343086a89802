//! What `tigerc show` prints.

use pretty_assertions::assert_eq;

use crate::folder::Folder;

pub const STAGES: [&str; 14] = [
    "tokens",
    "ast",
    "escapes",
    "frames",
    "tree",
    "canon",
    "tac",
    "ssa",
    "opt",
    "traces",
    "instructions",
    "liveness",
    "interference",
    "colouring",
];

const PROGRAM: &str = "\
let var total := 0
    function add(n: int) = total := total + n
in for i := 1 to ord(getchar()) do add(i * i);
   printi(total)
end";

#[test]
fn each_stage_of_the_books_compiler() {
    let folder = Folder::with(&[("a.tig", PROGRAM)]);
    let show = |stage| folder.tigerc(&format!("show {stage} -O0 a.tig")).success();
    // The back ends and the optimiser have tests of their own.
    for stage in STAGES.into_iter().take_while(|&stage| stage != "opt").chain(["traces"]) {
        insta::assert_snapshot!(stage, show(stage));
    }
    assert_eq!(show("opt"), show("ssa"));
    insta::assert_snapshot!("llvm", folder.tigerc("-S -o - -O0 --target llvm a.tig").success());
}

#[test]
fn every_stage_can_show_one_function() {
    let folder = Folder::with(&[("a.tig", PROGRAM)]);
    for (stage, target) in STAGES.into_iter().flat_map(|stage| [(stage, "x86-64"), (stage, "spim")])
    {
        let show =
            |option| folder.tigerc(&format!("show {stage} -O0 --target {target} a.tig {option}"));
        let (whole, part) = (show("").success(), show("--function add").success());
        assert!(
            part.contains("add") && !part.contains("print") && part.len() < whole.len(),
            "{stage}"
        );
        show("--function Add").fails(1, "there is no function `Add`; did you mean `add`?");
    }
}

#[test]
fn a_function_that_the_optimiser_removed_is_explained() {
    let folder = Folder::with(&[("a.tig", PROGRAM)]);
    folder.tigerc("show opt a.tig --function add").fails(1, "-O0 keeps every function");
}

#[test]
fn functions_that_share_a_name_are_numbered() {
    let folder = Folder::with(&[(
        "a.tig",
        "let function f() = let function f() = () in f() end in f() end",
    )]);
    let show = |name| folder.tigerc(&format!("show frames a.tig --function {name}")).success();
    assert_eq!(["f", "f.2"].map(|name| show(name).matches("function").count()), [2, 1]);
}
