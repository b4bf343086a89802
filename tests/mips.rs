//! What the MIPS targets add to the cases: each thing that SPIM gets wrong in silence, its limits,
//! the way it is run, and the sizes at which a 16-bit field runs out.

mod common;

#[path = "common/interrupt.rs"]
mod interrupt;

use std::fs;
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use common::{
    GRAPH, LEVELS, LIBRARY, Program, Run, library_output, read_line, send_signal, with_lists,
};
use pretty_assertions::assert_eq;

const TARGETS: [&str; 2] = ["spim", "mips-linux"];

/// Ends a test early if a tool is missing, except in CI, where it goes on and fails.
macro_rules! need_tools {
    () => {
        let tools = ["spim", "qemu-mipsel", "mipsel-linux-gnu-gcc"];
        let is_missing = |tool: &&str| Command::new(tool).arg("--version").output().is_err();
        if let (Some(tool), None) = (tools.into_iter().find(is_missing), std::env::var_os("CI")) {
            // Written directly, since the harness hides what a passing test prints.
            let test = std::thread::current().name().unwrap_or_default().to_owned();
            return writeln!(std::io::stderr(), "skipping {test}: no `{tool}`").unwrap();
        }
    };
}

fn source(text: &str) -> Program {
    Program::build_with(text, "true")
}

fn each_configuration() -> impl Iterator<Item = String> {
    TARGETS.iter().flat_map(|target| LEVELS.map(|level| format!("--target {target} {level}")))
}

/// Runs a program on both targets at both levels, with the number 1 for its input.
#[track_caller]
fn prints_everywhere(text: &str, expected: &str) {
    let program = source(text);
    for options in each_configuration() {
        program.run(&format!("echo 1 | $TIGERC run p.tig --verify {options}")).prints(expected);
    }
}

/// A number that the optimiser cannot know.
const ONE: &str = "var one := ord(getchar()) - ord(\"0\")";

fn numbered(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

/// A file for SPIM, with the flags that its heading asks for.
struct SpimFile {
    program: Program,
    text: String,
    flags: String,
}

impl SpimFile {
    /// The compiler must name the same flags as the heading, and say nothing if there are none.
    fn new(text: &str, options: &str) -> Self {
        let program = source(text);
        let compiling = program.run(&format!("$TIGERC p.tig -S --target spim {options}"));
        let text = fs::read_to_string(program.0.path().join("p.s")).unwrap();
        let command = text.lines().nth(1).unwrap().strip_prefix("#   ").unwrap();
        let flags = command.strip_prefix("spim ").unwrap().strip_suffix("-file FILE.s").unwrap();
        let note = format!("note: this passes SPIM's default limits, so run it with `{command}`\n");
        assert_eq!(compiling.prints("").stderr, if flags.is_empty() { "" } else { &note });
        Self { flags: flags.trim_end().to_owned(), program, text }
    }

    fn flag_names(&self) -> Vec<&str> {
        self.flags.split_whitespace().step_by(2).collect()
    }

    /// Runs it as a user would, and drops the banner. The limit on files stops a flood of errors.
    fn run(&self, input: &str) -> Run {
        let spim = format!("{input} | spim {} -file p.s >out 2>errors", self.flags);
        let report = "status=$?; sed '1,/^Loaded: /d' out; cat errors >&2; exit $status";
        self.program.run(&format!("ulimit -f 2000; {spim}; {report}"))
    }
}

#[test]
fn a_small_program_loads_in_plain_spim_with_only_the_runtime_that_it_needs() {
    need_tools!();
    let file = SpimFile::new(r#"(print("out"); print_err("err"); exit(259))"#, "");
    let Run { status, stdout, stderr } = file.run("true");
    assert_eq!((&*file.flags, status, &*stdout, &*stderr), ("", Some(3), "out", "err"));
    assert!(file.text.lines().count() < 300 && !file.text.contains("collect"), "{}", file.text);
}

/// MARS starts at the first instruction, and both it and QtSpim know fewer forms than GNU as.
#[test]
fn a_file_keeps_to_what_every_simulator_has() {
    for level in LEVELS {
        let file = SpimFile::new(GRAPH, level);
        let code = file.text.lines().map(|line| line.split('#').next().unwrap().trim());
        let code: Vec<&str> = code.filter(|line| !line.is_empty()).collect();
        assert_eq!(code[..3], [".text", ".globl\tmain", "main:"]);
        assert!(file.text.find("tiger_main:") < file.text.find("tiger_start:"));
        let directives = ".text .data .globl .align .word .byte .space .ascii .asciiz";
        for line in code {
            let word = line.split('\t').next().unwrap();
            assert!(!word.starts_with('.') || directives.split(' ').any(|d| d == word), "{line}");
            assert!(!["add", "addi", "sub", "neg", "nop"].contains(&word), "{line}");
            assert!(word.starts_with(".ascii") || !line.contains("$at") && !line.contains('%'));
        }
    }
}

#[test]
fn listings_show_the_calling_convention_and_leave_zero_out_of_liveness() {
    let program = source("let function f(n: int): int = 0 - n in printi(f(1)) end");
    let run = program.run("$TIGERC show liveness p.tig --target spim -O0 --function f");
    let (code, live): (Vec<_>, Vec<_>) =
        run.stdout.lines().filter_map(|line| line.split_once("# live:")).unzip();
    assert_eq!(live.first(), Some(&" $a0 $a1"), "{run:?}");
    assert!(code.iter().any(|line| line.contains("subu") && line.contains("$zero")), "{run:?}");
    assert!(live.iter().all(|regs| !regs.contains("$zero")), "{run:?}");
}

/// The two accesses to `a[i]` share an address, and the loop has no constant to load and no `nop`.
#[test]
fn an_optimised_loop_repeats_nothing() {
    let body = "let var a := ints[ord(getchar())] of 1 var n := ord(getchar())
                in while n > 0 do (a[n] := a[n] * 1000003; n := n - 1); printi(a[0]) end";
    let run = source(&with_lists("", body))
        .run("$TIGERC p.tig -S -o - --target mips-linux --disable stretch");
    let is_code = |line: &&str| !line.starts_with("\t#") && !line.starts_with("\t.");
    let lines: Vec<&str> = run.stdout.lines().filter(is_code).collect();
    let product = lines.iter().position(|line| line.starts_with("\tmul")).unwrap();
    let start = lines[..product].iter().rposition(|line| line.starts_with(".L")).unwrap();
    let header = lines[start].trim_end_matches(':');
    let back = lines[product..].iter().position(|line| line.contains(header)).unwrap();
    let code = &lines[start..product + back + 2];
    let count = |word| code.iter().filter(|line| line.split('\t').nth(1) == Some(word)).count();
    assert_eq!(["lw", "sw", "addu", "li", "nop"].map(count), [1, 1, 1, 0, 0], "{code:#?}");
}

#[test]
fn run_keeps_the_streams_in_order_and_drops_the_banner() {
    need_tools!();
    let program = source(r#"(print("Loaded: 1\n"); print_err("2"); printi(3); exit(7))"#);
    for options in each_configuration() {
        let run = program.run(&format!("$TIGERC run p.tig {options} 2>&1"));
        assert_eq!((run.status, &*run.stdout), (Some(7), "Loaded: 1\n23"));
    }
}

#[test]
fn a_failure_of_spim_is_an_error() {
    need_tools!();
    let fails = |program: &Program, script: &str, message: &str| {
        let Run { status, stderr, .. } = program.run(script);
        assert!(stderr.starts_with("error: SPIM failed: ") && stderr.contains(message), "{stderr}");
        assert_eq!(status, Some(1));
    };
    // SPIM would ignore the exception and carry on, here for ever.
    let wild = source(&with_lists("var l := make(ord(getchar()))", "while 1 do printi(l.head)"));
    fails(&wild, "$TIGERC run p.tig --target spim --no-checks -O0", "Exception occurred");

    // Each of these stands between the compiler and SPIM, and spoils something.
    let hungry = source(&with_lists("", "printi(length(make(200000)))"));
    for (script, message) in [
        (r#"exec spim -file "$file""#, "Can't expand data segment"),
        (r#"exec spim -stext 400 -file "$file""#, "Invalid address"),
        (r#"echo 'main: add:' >bad.s; exec spim -file bad.s"#, "syntax error"),
        (r#"echo 'main: j absent' >bad.s; exec spim -file bad.s"#, "undefined"),
        (r#"echo 'main: jr $ra' >bad.s; exec spim -file bad.s"#, "before the program's end"),
        ("echo 'no simulator'", "no simulator"),
    ] {
        let script = format!("for file; do :; done; {script}");
        fs::write(hungry.0.path().join("spoil"), script).unwrap();
        fails(&hungry, "TIGER_SPIM='sh spoil' $TIGERC run p.tig --target spim -O0", message);
    }
}

#[test]
fn a_missing_tool_is_named_with_its_package() {
    let program = source("()");
    let says = |script: &str, package: &str| {
        let run = program.run(script);
        assert!(run.stderr.contains(&format!("`apt install {package}`")), "{run:?}");
        assert_eq!(run.status, Some(1));
    };
    says("PATH=/none $TIGERC run p.tig --target spim", "spim");
    says("PATH=/none $TIGERC p.tig --target mips-linux", "gcc-mipsel-linux-gnu");
    need_tools!();
    let compiler = "TIGER_MIPS_CC=\"$(command -v env) PATH=$PATH mipsel-linux-gnu-gcc\"";
    let run = "XDG_CACHE_HOME=$PWD PATH=/none $TIGERC run p.tig --target mips-linux";
    says(&format!("{compiler} {run}"), "qemu-user");
}

#[test]
fn stopping_a_run_stops_spim_and_keeps_what_was_printed() {
    need_tools!();
    let program = source(r#"(print("started\n"); while 1 do ())"#);
    interrupt::let_children_be_interrupted();
    for signal in [libc::SIGINT, libc::SIGTERM] {
        let mut command = program.shell("exec $TIGERC run p.tig --target spim");
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        assert_eq!(read_line(child.stdout.as_mut().unwrap()), "started\n");
        send_signal(&child, signal);
        // The pipe ends only once SPIM has gone too.
        assert_eq!(child.wait_with_output().unwrap().status.signal(), Some(signal));
    }
}

#[test]
fn every_byte_passes_through_input_literals_and_output() {
    need_tools!();
    let bytes: Vec<u8> = (0..=255).chain(*b"\\n\\\\101\\\"#").collect();
    let literal: String = bytes.iter().map(|byte| format!("\\{byte:03}")).collect();
    let text = format!(
        r#"/* é */ let var c := getchar()
           in while c <> "" do (print(c); c := getchar()); print("{literal}"); print("é") end"#
    );
    let expected = [&bytes, &bytes, "é".as_bytes()].concat();
    let program = source(&text);
    let path = |name| program.0.path().join(name);
    fs::write(path("in"), &bytes).unwrap();
    fs::rename(path("p.tig"), path("é \"\\\n.tig")).unwrap();
    for options in each_configuration() {
        program.run(&format!("$TIGERC run *.tig {options} <in >out")).prints("");
        assert_eq!(fs::read(path("out")).unwrap(), expected, "{options}");
    }
    // One byte above 127 anywhere in the file would hang SPIM.
    program.run("$TIGERC *.tig --target spim -o p.s").prints("");
    assert!(fs::read(path("p.s")).unwrap().is_ascii());
    program.run("spim -file p.s <in >out").prints("");
    assert!(fs::read(path("out")).unwrap().ends_with(&expected));
}

#[test]
fn functions_may_be_named_like_instructions_and_labels() {
    need_tools!();
    let names = "add b j div rem abs neg not main rt s1 ret L0_1 gp_disp string tiger_start memcpy";
    let names: Vec<&str> = names.split(' ').collect();
    let count = names.len();
    let functions = numbered(count, "\n", |i| {
        let name = names[i];
        format!("function {name}(n: int): int = if n < 1 then 1 else {name}(n - 1) + {name}(n - 2)")
    });
    let calls = numbered(count, " + ", |i| format!("{}(one)", names[i]));
    prints_everywhere(&format!("let {ONE} {functions} in printi({calls}) end"), "34");
}

#[test]
fn arithmetic_wraps_and_the_least_int_divides_by_minus_one() {
    need_tools!();
    let text = format!(
        "let {ONE} var most := 2147483647 * one var least := most + one
         in printiline(least); printiline(-least); printiline(least - 1); printiline(most * most);
            printiline(77 / (one + 6)); printiline(least / -one);
            printiline(79 - 79 / (one + 6) * (one + 6)); printiline(least - least / -one * -one)
         end"
    );
    prints_everywhere(&text, "-2147483648\n-2147483648\n2147483647\n1\n11\n-2147483648\n2\n0\n");
}

#[test]
fn constants_at_the_edges_of_16_bits() {
    need_tools!();
    let edges = [1, 32766, 32767, 32768, 32769, 65534, 65535, 65536, 65537, i32::MAX];
    let (mut body, mut expected) = (String::new(), String::new());
    for c in edges.into_iter().flat_map(|edge| [edge, -edge]) {
        body += &format!(
            "for d := -one to one do let var x := {c} * one + d
             in printi(x + {c}); printi(x - {c}); printi(x < {c}); printi(x <= {c}); printi(x = {c});
                if x > {c} then print(\">\"); if x <> {c} then print(\"!\"); print(\"\\n\") end;"
        );
        for x in [-1, 0, 1].map(|d| c.wrapping_add(d)) {
            let [less, most, same] = [x < c, x <= c, x == c].map(i32::from);
            expected += &format!("{}{}{less}{most}{same}", x.wrapping_add(c), x.wrapping_sub(c));
            expected += &format!("{}{}\n", ">".repeat((x > c).into()), "!".repeat((x != c).into()));
        }
    }
    prints_everywhere(&format!("let {ONE} in {body} () end"), &expected);
}

/// Each statement takes at least two instructions, so the three sizes lie past SPIM's reach, past
/// its default room for code, and past the reach of a real branch.
#[test]
fn far_branches_land_where_they_should() {
    need_tools!();
    for count in [4200, 9000, 17000] {
        let body = numbered(count, ";", |_| "x := x * y + one".into());
        let text = format!(
            "let {ONE} var x := 0 var y := one + one + one
             in for i := 0 to one + one do if i <> one then ({body}); printi(x) end"
        );
        let x = (0..2 * count).fold(0i32, |x, _| x.wrapping_mul(3).wrapping_add(1));
        prints_everywhere(&text, &x.to_string());
    }
}

/// The variables escape, so they fill a frame at -O0 and the static data at -O2.
#[test]
fn frames_and_static_data_past_64_kilobytes() {
    need_tools!();
    let count = 17000;
    let variables = numbered(count, "\n", |i| format!("var v{i} := one + {i}"));
    let sum = numbered(count, ";", |i| format!("s := s + v{i}"));
    let block = format!(
        "let {variables}
             function sum(n: int): int = let var s := 0 in {sum}; if n > 0 then s + sum(n - 1) else s end
         in sum(one) end"
    );
    let expected = count * (count + 1);
    prints_everywhere(&format!("let {ONE} in printi({block}) end"), &expected.to_string());

    let endless = source(&format!("let {ONE} function f(): int = {block} + f() in f() end"));
    for target in TARGETS {
        let script = format!("$TIGERC run p.tig -O0 --target {target} --stack 300K");
        endless.run(&script).fails("", "stack overflow");
    }
}

#[test]
fn fields_and_elements_past_32_kilobytes() {
    need_tools!();
    let count = 9000;
    let types = numbered(count, ",", |i| format!("f{i}: string"));
    let values = numbered(count, ",", |i| format!("f{i} = \"\""));
    let text = format!(
        r#"let {ONE} type wide = {{{types}}} type ints = array of int
               var all := let type wides = array of wide in wides[one] of wide{{{values}}} end
               var a := ints[20000 * one] of 0
           in all[0].f8999 := concat("a", chr(one + 97)); all[0].f8191 := "c";
              a[8190] := 1; a[9000] := 2; a[16382] := 3;
              for i := 0 to 19999 do if a[i] then printiline(i);
              print(all[one - 1].f8999); print(all[one - 1].f8191)
           end"#
    );
    prints_everywhere(&text, "8190\n9000\n16382\nabc");
}

/// With no room to spare, this also shows that no instruction is counted too short.
#[test]
fn large_code_and_data_get_the_flags_that_they_need() {
    need_tools!();
    let body =
        numbered(3000, ";", |i| format!("x := x * {} + size(\"{i:030}\")", i as i32 * 43 - 65536));
    let text = with_lists(ONE, &format!("let var x := one in {body}; churn(one); printi(x) end"));
    let x = (0..3000).fold(1i32, |x, i| x.wrapping_mul(i * 43 - 65536).wrapping_add(30));
    let file = SpimFile::new(&text, "-O0");
    assert_eq!(file.flag_names(), ["-stext", "-sdata", "-ldata"]);
    assert_eq!(file.run("echo 1").prints(&x.to_string()).stderr, "");
}

const DEEP: &str = "function depth(n: int): int = if n = 0 then 0 else depth(n - 1) + 1";

#[test]
fn a_full_stack_or_heap_is_reported_within_the_limits_of_plain_spim() {
    need_tools!();
    let declarations = format!("{DEEP} var kept := lists[1] of nil");
    let deep = with_lists(&declarations, "printi(depth(7000)); printi(depth(-1))");
    let full = with_lists(
        "type chain = {data: ints, next: chain} var kept: chain := nil",
        "for i := 1 to 100000 do (kept := chain{data = ints[1000] of i, next = kept};
                                  if i = 150 then print(\"600 KB\"));
         while kept <> nil do (printi(kept.data[0]); kept := kept.next)",
    );
    for (options, flags) in [("-O0", &[][..]), ("-O0 --heap 2M --stack 1M", &["-ldata", "-lstack"])]
    {
        let file = SpimFile::new(&deep, options);
        assert_eq!(file.flag_names(), flags);
        file.run("true").fails("7000", "stack overflow");
        SpimFile::new(&full, options).run("true").fails("600 KB", "out of memory");
    }
    for options in each_configuration() {
        let script = format!("$TIGERC run p.tig {options} --heap 2M --stack 1M");
        source(&full).run(&script).fails("600 KB", "out of memory");
        let endless = "let function f(n: int) = (f(n + 1); printi(n)) in printi(1); f(0) end";
        source(endless).run(&script).fails("1", "stack overflow");
    }
}

#[test]
fn run_allows_more_than_plain_spim() {
    need_tools!();
    let body =
        "printi(depth(50000 + one)); printi((let var a := ints[1000000] of 0 in a[one] end))";
    prints_everywhere(&with_lists(&format!("{ONE} {DEEP}"), body), "500010");
}

#[test]
fn twenty_megabytes_of_garbage_fit_in_plain_spim() {
    need_tools!();
    let text = with_lists(
        "var kept := make(1000) var last := lists[1] of nil",
        "for i := 1 to 25000 do (last := lists[200] of kept; kept.head := i);
         printi(length(last[199]) + kept.head)",
    );
    let file = SpimFile::new(&text, "");
    assert_eq!(file.flags, "");
    file.run("true").prints("26000");
}

#[test]
fn the_collector_and_the_strings_work_on_32_bits() {
    need_tools!();
    source(LIBRARY).run("$TIGERC run p.tig --target mips-linux").prints(&library_output());
    let graph = source(GRAPH);
    for level in LEVELS {
        graph
            .run(&format!("echo 1500 | $TIGERC run p.tig --target spim {level}"))
            .prints("intact\n");
        let stressed = format!("TIGER_GC_STRESS=3 $TIGERC run p.tig --target mips-linux {level}");
        graph.run(&format!("echo 1500 | {stressed}")).prints("intact\n");
    }
}

/// Built this way the runtime is position-independent, and stores its arguments in our frames.
#[test]
fn linux_assembly_links_by_hand_with_the_printed_runtime() {
    need_tools!();
    let script = "$TIGERC p.tig -S --target mips-linux && $TIGERC runtime >runtime.c &&
                  mipsel-linux-gnu-gcc -static p.s runtime.c -o p 2>&1";
    Program::build_with(GRAPH, script).run("echo 1500 | qemu-mipsel p").prints("intact\n");
}
