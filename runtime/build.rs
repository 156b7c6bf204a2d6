//! Declares the final builder's `--cfg` choices, and validates `orhalt_on_violation`.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(orhalt_values)");
    println!("cargo::rustc-check-cfg=cfg(orhalt_on_violation, values(\"panic\"))");
    // `cfg` can test for a known value, but not for any other.
    let choice = std::env::var("CARGO_CFG_ORHALT_ON_VIOLATION");
    if let Some(other) = choice.ok().filter(|choice| choice != "panic") {
        println!(
            "cargo::error=`orhalt_on_violation` cannot be {other:?}; \
             pass `--cfg orhalt_on_violation=\"panic\"`, or leave it out to abort"
        );
    }
}
