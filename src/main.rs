//! The `jobsmith` command.

mod cli;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let status = cli::run();
    // The allocator's exit handler gives memory back piece by piece, which is a tenth of a short run.
    // SAFETY: nothing is left to flush or remove, since results are flushed as they are printed.
    unsafe { libc::_exit(status as i32) }
}
