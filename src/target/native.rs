//! The steps that x86-64 and MIPS both take, from three-address code to allocated instructions.

use crate::codegen::{self, Allocator, Function, Options, Target};
use crate::ir::Globals;
use crate::regalloc::{self, Palette};
use crate::{parallel, stage, tac};

/// Munches a function, allocates its registers and lays out its blocks. It takes the function, since
/// the allocator of a huge one needs the memory.
pub fn lower<T: Target>(
    target: &T,
    globals: &Globals,
    function: tac::Function,
    options: &Options,
) -> Function<T::Instr> {
    let name = &globals.signatures[function.id].label;
    let mut code = stage::run_on("munch", name, move || target.munch(&function));
    let before = options.verify.then(|| code.blocks.clone());
    let palette = Palette::new(target.registers(), options);
    stage::run_on("allocate", name, || {
        match options.allocator {
            Allocator::Heuristic => regalloc::allocate(&mut code, &palette),
            Allocator::Backtracking => regalloc::exact::allocate(&mut code, &palette),
        }
        if let Some(Err(error)) = before.map(|before| regalloc::check(&before, &code.blocks)) {
            panic!("the checker rejects the allocation {error}");
        }
    });
    if options.optimise {
        target.improve(&mut code);
    }
    codegen::lay_out(&mut code);
    if options.optimise {
        codegen::rotate_loops(&mut code);
        codegen::separate_early_returns(&mut code, palette.registers.callee_saved, |line| {
            palette.is_call(line)
        });
    }
    code
}

/// Compiles every function, on several threads if that pays, and gives the results in order.
pub fn each_function<R: Send>(
    functions: Vec<tac::Function>,
    compile: impl Fn(tac::Function) -> R + Sync + Send,
) -> Vec<R> {
    let sizes = functions.iter().map(tac::Function::size);
    // Only the work beside the largest function can go to other threads.
    let spare = sizes.clone().sum::<usize>() - sizes.max().unwrap_or(0);
    parallel::map(spare, functions, compile)
}
