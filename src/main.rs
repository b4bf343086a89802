/// Compiling is mostly filling fresh memory, which this allocator takes in huge pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tigerc::driver::main()
}
