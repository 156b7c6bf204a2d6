//! Links with neither the C library nor its start-up code.

fn main() {
    for flag in ["-nostdlib", "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={flag}");
    }
}
