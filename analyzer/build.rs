//! Lets the binary find, when it runs, a Z3 that is not in a system directory.

use std::env;

fn main() {
    println!("cargo::rerun-if-env-changed=Z3_LIBRARY_PATH_OVERRIDE");
    if let Ok(directory) = env::var("Z3_LIBRARY_PATH_OVERRIDE")
        && env::var_os("CARGO_CFG_UNIX").is_some()
    {
        // Unlike `-Wl,`, this form does not split the path at its commas.
        for argument in ["-Xlinker", "-rpath", "-Xlinker", &directory] {
            println!("cargo::rustc-link-arg={argument}");
        }
    }
}
