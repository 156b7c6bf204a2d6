//! Proves and reports the obligations of a Rust workspace.

fn main() -> std::process::ExitCode {
    orhalt_prover::solver::worker_main().unwrap_or(std::process::ExitCode::FAILURE)
}
