//! Where results go, and where they never do.

use std::fs::{self, File};
use std::os::unix::fs::{FileTypeExt, symlink};

use pretty_assertions::assert_eq;

use crate::folder::{Folder, HELLO, run};

#[test]
fn the_default_output_is_the_stem_in_the_current_folder() {
    let folder = Folder::with(&[]);
    fs::create_dir(folder.path("in")).unwrap();
    fs::write(folder.path("in/a.b.tig"), HELLO).unwrap();
    folder.tigerc("in/a.b.tig -S").success();
    folder.tigerc("in/a.b.tig -S --target llvm").success();
    run(&mut folder.command("- --target spim"), HELLO).success();
    assert_eq!(folder.names(), ["a.b.ll", "a.b.s", "in", "tiger_out.s"]);
    assert_eq!(folder.tigerc("in/a.b.tig -S -o -").success(), folder.read("a.b.s"));
}

#[test]
fn a_program_is_never_overwritten() {
    let names = ["a.tig", "b.tig", "bare", "c.s"];
    let folder = Folder::with(&names.map(|name| (name, HELLO)));
    symlink("a.tig", folder.path("soft")).unwrap();
    fs::hard_link(folder.path("a.tig"), folder.path("hard")).unwrap();
    for arguments in [
        "a.tig -S -o a.tig",
        "a.tig -o ././a.tig",
        "a.tig -S -o soft",
        "a.tig -S -o hard",
        "-S -o a.tig b.tig",
        "bare",
        "c.s -S",
    ] {
        folder.tigerc(arguments).fails(1, "would overwrite the program");
    }
    let redirected =
        folder.command("- -S -o bare").stdin(File::open(folder.path("bare")).unwrap()).output();
    assert_eq!(redirected.unwrap().status.code(), Some(1));
    assert_eq!(names.map(|name| folder.read(name)), [HELLO; 4]);
}

#[test]
fn an_output_never_gets_a_misleading_name() {
    let folder = Folder::with(&[("a.tig.txt", HELLO), ("UP.TIG", HELLO)]);
    folder.tigerc("a.tig.txt -S -o UP.TIG").fails(1, "would overwrite the program");
    folder.tigerc("a.tig.txt -S -o new.tig").fails(1, "is a name for a program");
    folder.tigerc("a.tig.txt -o out.s").fails(1, "add -S");
    folder.tigerc("a.tig.txt -S -o nowhere/a.s").fails(1, "its folder does not exist");
    folder.tigerc("build a.tig.txt").fails(64, "`tigerc a.tig.txt` builds");
    folder.tigerc("a.tig.txt -S").success();
    assert_eq!(folder.names(), ["UP.TIG", "a.s", "a.tig.txt"]);
}

#[test]
fn a_failure_leaves_the_old_output() {
    let folder = Folder::with(&[("a.tig", "1 +"), ("b.tig", HELLO), ("out", "old")]);
    folder.tigerc("a.tig -S -o out").fails(3, "error");
    run(folder.command("b.tig --target llvm -o out").env("TIGER_CLANG", "false"), "")
        .fails(1, "failed");
    folder.tigerc("b.tig -S -o absent/out").fails(1, "cannot write absent/out");
    folder.tigerc("b.tig -S -o .").fails(1, "is a folder");
    assert_eq!(folder.read("out"), "old");
    assert_eq!(folder.names(), ["a.tig", "b.tig", "out"]);
}

#[test]
fn links_and_devices_stay_what_they_are() {
    let folder = Folder::with(&[("a.tig", HELLO), ("real", "old")]);
    symlink("real", folder.path("link")).unwrap();
    folder.tigerc("a.tig -S -o link").success();
    assert!(folder.path("link").is_symlink() && folder.read("real").contains("tiger_main"));

    run(folder.program("mkfifo").arg("pipe"), "").success();
    let mut writer = folder.command("a.tig -S -o pipe").spawn().unwrap();
    assert_eq!(folder.read("pipe"), folder.read("real"));
    assert!(writer.wait().unwrap().success());
    assert!(fs::metadata(folder.path("pipe")).unwrap().file_type().is_fifo());
}

#[test]
fn the_output_does_not_depend_on_the_number_of_threads() {
    let folder = Folder::with(&[]);
    fs::write(folder.path("a.tig"), folder.tigerc("generate --size 3000").success()).unwrap();
    for target in ["x86-64", "mips-linux", "llvm"] {
        let [one, many] = ["1", "5"].map(|threads| {
            let mut command = folder.command(&format!("a.tig -S -o - --target {target}"));
            run(command.env("RAYON_NUM_THREADS", threads), "").success()
        });
        assert!(one == many, "{target}");
    }
}
