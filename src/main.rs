#[global_allocator]
static ALLOCATOR: puz::cli::Allocator = puz::cli::Allocator;

fn main() -> std::process::ExitCode {
    puz::cli::main()
}
