//! Exit statuses, messages and the commands that describe `tigerc` itself.

use std::fs::File;
use std::process::Stdio;

use pretty_assertions::assert_eq;

use crate::folder::{Folder, HELLO, installed, run};

#[test]
fn misuse_is_status_64() {
    let folder = Folder::with(&[("a.tig", HELLO)]);
    for (arguments, message) in [
        ("", "Usage:"),
        ("run", "<FILE>"),
        ("a.tig b.tig", "one file at a time"),
        ("a.tig --fast", "unexpected argument"),
        ("a.tig -O3", "possible values: 0, 2"),
        ("a.tig --target arm", "x86-64, spim, mips-linux, llvm"),
        ("a.tig --heap lots", "as in 64M"),
        ("a.tig --stack 1", "from 64K"),
        ("a.tig --heap 99999999999999999G", "to 1024G"),
        ("a.tig --heap 2G --target spim", "at most 1G"),
        ("a.tig --registers 1", "at least"),
        ("a.tig --disable nothing", "`tigerc passes`"),
        ("run --interpret --target spim a.tig", "cannot be used with"),
        ("show trees a.tig", "'tree'"),
        ("show liveness --target llvm a.tig", "-S --target llvm"),
        ("chek a.tig", "did you mean `tigerc check`?"),
        ("pases", "did you mean `tigerc passes`?"),
        ("-O0 run a.tig", "comes first"),
    ] {
        folder.tigerc(arguments).fails(64, message);
    }
    assert_eq!(folder.names(), ["a.tig"]);
}

#[test]
fn every_command_gives_the_status_of_the_error() {
    let programs = [(2, "1 # 2"), (3, "1 +"), (4, "x"), (5, "1 + \"a\"")];
    for (status, program) in programs {
        let folder = Folder::with(&[("a.tig", program)]);
        for command in ["", "-S", "run", "run --interpret", "check", "show tree", "show colouring"]
        {
            folder.tigerc(&format!("{command} a.tig")).fails(status, "a.tig:1:");
        }
        assert_eq!(folder.names(), ["a.tig"]);
    }
}

#[test]
fn an_unreadable_source_is_status_1() {
    let folder = Folder::with(&[]);
    folder.tigerc("run absent.tig").fails(1, "cannot read absent.tig");
    folder.tigerc("check .").fails(1, "cannot read .");
}

#[test]
fn check_reports_every_file_and_gives_the_lowest_status() {
    let folder = Folder::with(&[("a.tig", "1 + nil"), ("b.tig", HELLO), ("c.tig", "\n x")]);
    let run = folder.tigerc("check a.tig b.tig c.tig --error-format short");
    let places: Vec<_> =
        run.errors.lines().map(|line| line.split_once(" error: ").unwrap().0).collect();
    assert_eq!((run.status, places), (4, vec!["a.tig:1:5:", "c.tig:2:2:"]));
}

#[test]
fn early_stages_do_not_need_later_ones() {
    let folder = Folder::with(&[("unparsed.tig", "1 +"), ("untyped.tig", "x")]);
    assert!(folder.tigerc("show tokens unparsed.tig").success().contains("PLUS"));
    assert!(folder.tigerc("show ast untyped.tig").success().contains("SimpleVar(x)"));
}

#[test]
fn colour_is_only_for_terminals() {
    let folder = Folder::with(&[("a.tig", "x")]);
    assert!(!folder.tigerc("check a.tig").errors.contains('\x1b'));
    let mut forced = folder.command("check a.tig");
    assert!(
        run(forced.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"), "").errors.contains('\x1b')
    );
}

#[test]
fn a_missing_tool_names_its_package() {
    let folder = Folder::with(&[("a.tig", HELLO)]);
    for (arguments, package) in [
        ("a.tig --target llvm", "apt install clang"),
        ("run a.tig --target llvm", "apt install llvm"),
        ("run a.tig --target spim", "apt install spim"),
        ("a.tig --target mips-linux", "apt install gcc-mipsel-linux-gnu"),
    ] {
        run(folder.command(arguments).env_clear().env("PATH", folder.path("")), "")
            .fails(1, package);
    }
    if tigerc::runtime::object().is_some() {
        run(folder.command("a.tig").env_clear().env("PATH", folder.path("")), "")
            .fails(1, "apt install gcc");
        run(folder.command("a.tig").env("CC", "no-such-cc"), "").fails(1, "which $CC names");
        run(folder.command("a.tig").env("CC", "false"), "").fails(1, "`false` failed");
    }
    assert_eq!(folder.names(), ["a.tig"]);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let folder = Folder::with(&[("a.tig", HELLO)]);
    for arguments in
        ["show tokens a.tig", "a.tig -S -o -", "runtime", "generate", "completions zsh"]
    {
        let (_, writer) = std::io::pipe().unwrap();
        let run = run(folder.command(arguments).stdout(writer), "");
        assert_eq!(run.errors, "", "{arguments}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let folder = Folder::with(&[("a.tig", HELLO)]);
    let full = Stdio::from(File::create("/dev/full").unwrap());
    run(folder.command("show ast a.tig").stdout(full), "").fails(1, "No space left");
}

#[test]
fn timings_name_the_stages_in_order() {
    let run = Folder::with(&[("a.tig", HELLO)]).tigerc("a.tig -S --timings");
    let rows = run.errors.lines().filter(|line| !line.starts_with(' '));
    let stages: Vec<_> = rows.map(|line| line.split("  ").next().unwrap()).collect();
    let expected = "stage, read, check, translate, canonicalise, build SSA, optimise, leave SSA, \
                    generate code, write, total";
    assert_eq!(stages.join(", "), expected);
}

#[test]
fn every_listed_pass_can_be_disabled() {
    let folder = Folder::with(&[("a.tig", include_str!("../../testcases/examples/queens.tig"))]);
    let listing = folder.tigerc("passes").success();
    assert_ne!(listing, "");
    for pass in listing.lines().map(|line| line.split(' ').next().unwrap()) {
        folder.tigerc(&format!("a.tig -S --verify --disable {pass}")).success();
    }
}

/// Each command's name, and the long options that its help lists.
fn commands_and_options(folder: &Folder) -> Vec<String> {
    let help = folder.tigerc("--help").success();
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands =
        commands.map_while(|line| line.split_whitespace().next()).filter(|&name| name != "help");
    let mut words = Vec::new();
    for command in commands.chain([""]) {
        let help = folder.tigerc(&format!("{command} -h")).success();
        let options = help.split([' ', '\n', ',', '`']).filter(|word| word.starts_with("--"));
        words.extend(options.chain([command]).map(str::to_owned));
    }
    words
}

#[test]
fn the_manual_the_completions_and_the_docs_cover_every_option() {
    let folder = Folder::with(&[]);
    let docs = [include_str!("../../docs/cli.md"), include_str!("../../docs/testing.md")].concat();
    let manual = folder.tigerc("man").success().replace("\\-", "-");
    let completions = folder.tigerc("completions bash").success();
    for word in commands_and_options(&folder) {
        for (name, text) in [("docs", &docs), ("manual", &manual), ("completions", &completions)] {
            assert!(text.contains(&word), "{word} is not in the {name}");
        }
    }
    if installed("bash") {
        let script = completions
            + "COMP_WORDS=(tigerc show tr) COMP_CWORD=2; _tigerc tigerc tr show; echo ${COMPREPLY[*]}";
        assert_eq!(run(&mut folder.program("bash"), &script).success(), "tree traces\n");
    }
}
