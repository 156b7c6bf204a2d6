//! Times `cargo obligations flow` on products of more than a million states, and prints the table of
//! `docs/performance.md`. It needs Linux.

#[cfg(target_os = "linux")]
#[path = "scale/measure.rs"]
#[expect(dead_code)]
mod measure;

#[cfg(target_os = "linux")]
fn main() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("bench.flow");
    println!("| Property | Product states | Time | Memory |\n|---|---|---|---|");
    // Each holds, so the whole product is built and solved.
    for (property, program) in [
        (
            "observational-determinism",
            "low l: 0..=3; high h: 0..=399; while h > 0 do h := h - 1; l := l + 1; l := l + 1; h := 0",
        ),
        (
            "eager-invariance",
            "low l: bool; high h: 0..=99; while h > 0 do h := h - 1; l := true",
        ),
        (
            "lazy-invariance",
            "low l: bool; high h: 0..=199; l := true; h := h + 1",
        ),
    ] {
        std::fs::write(&file, program).unwrap();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_cargo-obligations"));
        command
            .args(["flow", "--format=json", "--property", property])
            .arg(&file);
        let cost = measure::measure(&mut command, directory.path());
        let document: serde_json::Value = serde_json::from_str(&cost.output).unwrap();
        let states = &document["properties"][0]["formula"]["states"];
        println!(
            "| {property} | {states} | {:.1} s | {} MiB |",
            cost.seconds, cost.mebibytes
        );
    }
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("this benchmark needs Linux");
}
