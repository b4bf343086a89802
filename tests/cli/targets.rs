//! What must hold on every target, run directly or as an executable.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;

use pretty_assertions::assert_eq;

use crate::folder::{Folder, HELLO, Run, run, targets};

/// Builds `source` as `output` and runs that, unless the target has no executables.
fn built(folder: &Folder, target: &str, source: &OsStr, output: &OsStr) -> Option<Run> {
    let mut build = folder.command(&format!("--target {target}"));
    let option = [b"--output=", output.as_bytes()].concat();
    run(build.arg(OsStr::from_bytes(&option)).arg("--").arg(source), "").success();
    let mut command = match target {
        "spim" => return None,
        "mips-linux" => folder.program("qemu-mipsel"),
        _ => return Some(run(&mut folder.program(folder.path(output)), "")),
    };
    Some(run(command.arg(folder.path(output)), ""))
}

#[test]
fn any_file_name_stays_text() {
    let names: [&[u8]; _] = [
        b"two  words",
        b"-dash",
        b"\"quoted\" 'twice' \\ $HOME `id` %s; #",
        b"two\nlines\r",
        "тигр 虎 🐅".as_bytes(),
        b"latin-1 \xe9",
    ];
    // Other systems refuse a name that is not UTF-8.
    for name in
        names.into_iter().filter(|name| cfg!(target_os = "linux") || str::from_utf8(name).is_ok())
    {
        let (folder, source) = (Folder::with(&[]), [name, b".tig"].concat());
        let (source, output) = (OsStr::from_bytes(&source), OsStr::from_bytes(name));
        fs::write(folder.path(source), "(print(\"\\\"\\\\é\"); /* \" é \\ */\n printi(1 / 0))")
            .unwrap();
        let expected = run(folder.command("run --interpret --").arg(source), "");
        assert_eq!((expected.status, expected.output.as_str()), (120, "\"\\é"));
        assert!(expected.errors.starts_with(&format!("{}:2:", source.display())));
        for target in targets() {
            let direct = run(folder.command(&format!("run --target {target} --")).arg(source), "");
            for found in built(&folder, target, source, output).into_iter().chain([direct]) {
                assert_eq!(found, expected, "{target}");
            }
        }
    }
}

#[test]
fn run_passes_on_the_streams_and_the_status_and_leaves_no_file() {
    let folder = Folder::with(&[("a.tig", r#"(print(getline()); print_err("aside"); exit(42))"#)]);
    for target in targets() {
        let mut command = folder.command(&format!("run a.tig --target {target}"));
        let found = run(command.env("TMPDIR", folder.path("")), "echo\nnot this");
        assert_eq!(found, Run { status: 42, output: "echo".into(), errors: "aside".into() });
        assert_eq!(folder.names(), ["a.tig"], "{target}");
        let piped = run(&mut folder.command(&format!("run - --target {target}")), HELLO);
        assert_eq!(piped.success(), "hello\n");
    }
}

#[test]
fn limits_reach_the_program() {
    let heap = "let type row = array of int var a := row[500000 + size(getchar())] of 1 in \
                printi(a[ord(getchar()) + 9]) end";
    let stack = "let function f(n: int): int = if n = 0 then 0 else 1 - f(n - 1) / 2 in \
                 printi(f(30000 + size(getchar()))) end";
    let folder = Folder::with(&[("heap.tig", heap), ("stack.tig", stack)]);
    let modes = targets().into_iter().map(|target| format!("--target {target}"));
    for mode in modes.chain(["--interpret".into()]) {
        for (limit, error) in [("heap", "out of memory"), ("stack", "stack overflow")] {
            let within =
                |size| folder.tigerc(&format!("run {limit}.tig -O0 {mode} --{limit} {size}"));
            assert_eq!(within("64M").success(), "1", "{mode}");
            within("128K").fails(120, error);
        }
    }
}

#[test]
fn no_checks_drops_the_checks() {
    let program =
        "let type row = array of int var a := row[size(getline())] of 0 in printi(a[3]) end";
    let folder = Folder::with(&[("a.tig", program)]);
    for target in ["x86-64", "mips-linux", "llvm"] {
        let reports = |option| {
            let text =
                folder.tigerc(&format!("a.tig -S -o - --target {target} {option}")).success();
            text.matches("tiger_index_error").count()
        };
        assert!(reports("--no-checks") < reports(""), "{target}");
    }
}

#[test]
fn assembly_links_by_hand() {
    let folder = Folder::with(&[("a.tig", HELLO)]);
    fs::write(folder.path("runtime.c"), folder.tigerc("runtime").success()).unwrap();
    let recipes = [("x86-64", "gcc", "a.s"), ("llvm", "clang", "a.ll")];
    for (target, compiler, file) in
        recipes.into_iter().filter(|recipe| targets().contains(&recipe.0))
    {
        folder.tigerc(&format!("a.tig -S --target {target}")).success();
        run(folder.program(compiler).args(["-w", file, "runtime.c"]), "").success();
        assert_eq!(run(&mut folder.program(folder.path("a.out")), "").success(), "hello\n");
    }
}
