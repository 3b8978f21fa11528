fn main() -> std::process::ExitCode {
    grove::main()
}
