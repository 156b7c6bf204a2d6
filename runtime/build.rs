//! Cargo asks for a build script wherever there is a `links` key.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(orhalt_values)");
    println!("cargo::rustc-check-cfg=cfg(orhalt_on_violation, values(\"panic\"))");
}
