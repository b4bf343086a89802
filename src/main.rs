fn main() -> std::process::ExitCode {
    tigerc::driver::main()
}
