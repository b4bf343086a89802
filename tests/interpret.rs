//! What the cases under `testcases/` cannot say about the interpreter: messages and limits.

use bumpalo::Bump;
use pretty_assertions::assert_eq;
use tigerc::interpret::{self, Ending, Limits, Transcript};
use tigerc::semant;
use tigerc::source::Source;

fn run(text: &str, limits: Limits) -> Transcript {
    let (source, arena) = (Source::new("a.tig", text.into()), Bump::new());
    let Ok(checked) = semant::check(&arena, &source) else { panic!("not valid: {text}") };
    interpret::capture(&source, &checked, b"", limits)
}

const SMALL_HEAP: Limits = Limits { steps: u64::MAX, depth: 1000, heap: 1 << 20 };

#[test]
fn errors_say_what_and_where() {
    for (failing, message) in [
        ("r.f", "2:3: runtime error: nil record"),
        ("a[1 + 2]", "2:3: runtime error: index out of bounds: the index is 3 but the length is 3"),
        (
            "a[-1] := 0",
            "2:3: runtime error: index out of bounds: the index is -1 but the length is 3",
        ),
        ("ints[-4] of 0", "2:6: runtime error: negative array size: -4"),
        ("\"é\"; 1 / 0", "2:8: runtime error: division by zero"),
        (" chr(256)", "2:2: runtime error: chr out of range: 256"),
        ("substring(\"ab\", 1, 2147483647)", "2:1: runtime error: substring out of range"),
    ] {
        let types = "type ints = array of int type rec = {f: int}";
        let text = format!(
            "let {types} var a := ints[3] of 0 var r: rec := nil in print(\"so far\");\n{failing} end"
        );
        let transcript = run(&text, Limits::default());
        assert_eq!(String::from_utf8_lossy(&transcript.errors), format!("a.tig:{message}\n"));
        assert_eq!(
            (&transcript.output[..], transcript.outcome.ending.status()),
            (&b"so far"[..], Some(120))
        );
    }
}

#[test]
fn endless_recursion_overflows_the_stack() {
    let limits = Limits { depth: 200_000, ..Limits::default() };
    let transcript = run("let function f(): int = 1 + f() in f() end", limits);
    assert_eq!(
        String::from_utf8_lossy(&transcript.errors),
        "a.tig: runtime error: stack overflow\n"
    );
}

#[test]
fn an_endless_loop_runs_out_of_steps() {
    let limits = Limits { steps: 1000, ..Limits::default() };
    assert_eq!(run("while 1 do ()", limits).outcome.ending, Ending::OutOfSteps);
    let doubling = "let var s := \"ab\" in for i := 1 to 25 do s := concat(s, s) end";
    assert_eq!(run(doubling, limits).outcome.ending, Ending::OutOfSteps);
}

#[test]
fn cyclic_garbage_is_reused_but_live_data_is_not() {
    let program = |step| {
        format!("let type t = {{next: t}} var r: t := nil in for i := 1 to 200000 do ({step}) end")
    };
    assert_eq!(
        run(&program("r := t {next = nil}; r.next := r"), SMALL_HEAP).outcome.ending,
        Ending::Exit(0)
    );
    assert_eq!(run(&program("r := t {next = r}"), SMALL_HEAP).outcome.ending, Ending::OutOfMemory);
    let huge = "let type t = array of int in t[2147483647] of 0 end";
    assert_eq!(run(huge, Limits::default()).outcome.ending, Ending::OutOfMemory);
}

#[test]
fn waiting_operands_survive_collections() {
    let text = r#"
        let type strings = array of string
            type pair = {a: string, b: string}
            function new(s: string): string = (for i := 1 to 40 do (strings[9000] of ""; ()); concat(s, s))
            function one(): strings = strings[1] of new("e")
            function deep(n: int, s: string) = (if n > 0 then deep(n - 1, new("g")); print(s))
            var p := pair {a = new("a"), b = new("b")}
            var e := one()
        in print(p.a); print(concat(new("c"), new("d"))); printi(new("x") = new("y"));
           print(e[(e := one(); new(""); 0)]); e[0] := (e := one(); new("z")); print(e[0]);
           deep(1, new("f"))
        end"#;
    assert_eq!(String::from_utf8_lossy(&run(text, SMALL_HEAP).output), "aaccdd0eeeeggff");
}

#[test]
fn a_long_list_can_be_dropped() {
    let text = "let type t = {next: t} var r: t := nil in for i := 1 to 500000 do r := t {next = r}; r := nil end";
    assert_eq!(run(text, Limits::default()).outcome.ending, Ending::Exit(0));
}

#[test]
fn overflow_is_noticed() {
    let wrapped = |text| run(text, Limits::default()).outcome.wrapped;
    assert!(!wrapped("2147483646 + 1 - 2147483647 - 2147483647 - 1"));
    for text in [
        "2147483647 + 1",
        "-2 - 2147483647",
        "65536 * 32768",
        "-(-2147483647 - 1)",
        "(-2147483647 - 1) / -1",
    ] {
        assert!(wrapped(text), "{text}");
    }
}
