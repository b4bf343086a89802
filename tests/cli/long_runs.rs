//! Ten thousand of anything is ordinary input, in every command.

use pretty_assertions::assert_eq;

use crate::folder::{Folder, run};
use crate::stages::STAGES;

const COUNT: i32 = 10_000;
/// The code of the byte that each program reads into `x`, so that nothing folds away.
const X: i32 = b'7' as i32;

fn repeat(piece: impl Fn(i32) -> String) -> String {
    (0..COUNT).map(|k| piece(k) + "\n").collect()
}

fn ordinary(declarations: &str, result: &str, value: i32) {
    let program = format!("let var x := ord(getchar())\n{declarations}\nin printi({result}) end");
    let folder = Folder::with(&[("a.tig", &program)]);
    let native: &[_] = if cfg!(jit) { &["-O0", "-O2"] } else { &[] };
    for options in ["--interpret"].iter().chain(native) {
        let printed = run(&mut folder.command(&format!("run a.tig {options}")), "7").success();
        assert_eq!(printed, value.to_string(), "{options}");
    }
    let shows = STAGES.map(|stage| format!("show {stage} -O0"));
    let others = ["show opt", "-S -o - --target mips-linux", "-S -o - --target llvm"];
    for command in shows.iter().map(String::as_str).chain(others) {
        let size = folder.tigerc(&format!("{command} a.tig")).success().len();
        assert!(size < 400 * program.len(), "{command} prints {size} bytes");
    }
}

#[test]
fn statements() {
    let value = (0..COUNT).fold(X, |x, k| x / 2 + k);
    ordinary("", &format!("({} x)", repeat(|k| format!("x := x / 2 + {k};"))), value);
}

#[test]
fn operands() {
    let value = (0..COUNT).map(|k| (X + k) / 4).sum();
    ordinary("", &(repeat(|k| format!("(x + {k}) / 4 +")) + "0"), value);
}

#[test]
fn else_if_arms() {
    ordinary("", &(repeat(|k| format!("if x = {k} then x * {k} else")) + "0"), X * X);
}

#[test]
fn and_terms() {
    ordinary("", &(repeat(|k| format!("x <> {} &", 2 * k)) + "x"), X);
}

#[test]
fn variables() {
    let value = (0..COUNT).map(|k| X + k).sum();
    let sum = repeat(|k| format!("v{k} +")) + "0";
    ordinary(&repeat(|k| format!("var v{k} := x + {k}")), &sum, value);
}

#[test]
fn functions() {
    let chain = repeat(|k| format!("function f{k}(a: int): int = f{}(a) / 2 + {k}", k + 1));
    let value = (0..COUNT).rev().fold(X, |a, k| a / 2 + k);
    ordinary(&format!("{chain} function f{COUNT}(a: int): int = a"), "f0(x)", value);
}
