//! Cargo asks for a build script wherever there is a `links` key.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
}
