//! All of a module but its functions: strings, static variables, and what the runtime is told.

use std::fmt::{Display, Write};

use super::Module;
use super::syntax::{StringType, Value, node, quoted, type_node};
use crate::codegen::Data;
use crate::ir::Place;
use crate::tac::{Function, Op};

/// The header of a string, `TIGER_BYTES`.
const STRING_HEADER: i32 = 0;

/// What comes before the functions.
pub(super) fn opening(module: &Module) -> String {
    let (globals, file) = (module.globals, module.source.name().as_bytes());
    let mut out = format!("source_filename = {}\n\n", quoted(file));
    out += "%state = type { i8*, i8*, i8*, i8*, i8*, i8*, i8* }\n";
    out += "%chars = type [257 x [16 x i8]]\n\n";

    let data = Data::of(&module.program.globals, &module.program.functions);
    data.strings.iter().for_each(|&id| string(id, &globals.strings[id], &mut out));
    string("file", file, &mut out);
    for &place in &data.ints {
        let _ = writeln!(out, "{} = internal global i32 0", Value::Static(place, globals));
    }
    // The static variables that hold pointers lie side by side, where the collector updates them.
    let (count, file) = (data.roots.len(), StringType(file.len()));
    let _ = writeln!(out, "@roots = internal global [{count} x i8*] zeroinitializer");
    for (position, &place) in data.roots.iter().enumerate() {
        let _ = writeln!(
            out,
            "{} = private alias i8*, getelementptr inbounds \
             ([{count} x i8*], [{count} x i8*]* @roots, i32 0, i32 {position})",
            Value::Static(place, globals)
        );
    }

    let (heap, stack) = (module.options.heap_size, module.options.stack_size);
    let _ = writeln!(
        out,
        "@tiger_program = constant {{ void ()*, [{count} x i8*]*, i64, i64, i64, {file}* }} {{\n  \
         void ()* @tiger_main, [{count} x i8*]* @roots, i64 {count}, i64 {heap}, i64 {stack},\n  \
         {file}* @file\n}}"
    );
    out
}

/// What comes after the functions.
pub(super) fn closing(module: &Module) -> String {
    let mut out = format!("\n{}", include_str!("prelude.ll"));
    for place in places(module) {
        let (name, number) = (&module.globals.places[place].name, type_node(place));
        // Nodes that read alike are one node, so the name needs its number.
        let name = format!("{name} ({place})");
        let _ = writeln!(
            out,
            "!{number} = !{{!{}, {}, i64 0}}",
            quoted(name.as_bytes()),
            node::TBAA_ROOT
        );
        let _ = writeln!(out, "!{} = !{{!{number}, !{number}, i64 0}}", number + 1);
    }
    out
}

fn string(name: impl Display, bytes: &[u8], out: &mut String) {
    let (length, text) = (bytes.len(), quoted(bytes));
    let ty = StringType(length);
    let _ = writeln!(
        out,
        "@{name} = private constant {ty} \
         {{ i32 {STRING_HEADER}, i32 {length}, [{length} x i8] c{text} }}, align 8"
    );
}

/// The places that the code touches.
fn places<'a>(module: &Module<'a>) -> impl Iterator<Item = Place> + use<'a> {
    let globals = module.globals;
    let mut used = cranelift_entity::SecondaryMap::<Place, bool>::new();
    for instr in module.program.functions.iter().flat_map(Function::instrs) {
        match instr.op {
            Op::Load(address) | Op::Store(address, _) => used[address.place] = true,
            Op::Forget(place) => used[place] = true,
            Op::New(id, _) => {
                globals.records[id].fields.iter().for_each(|field| used[field.0] = true)
            }
            _ => {}
        }
    }
    globals.places.keys().filter(move |&place| used[place] || place.is_immutable())
}
