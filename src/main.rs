//! The `jobsmith` command.

mod cli;
mod lsp;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let status = cli::run();
    // The allocator's exit handler gives memory back piece by piece, which is a tenth of a short run.
    // Nothing is left to flush or remove, since results are flushed as they are printed.
    signal_hook::low_level::exit(status as i32)
}
