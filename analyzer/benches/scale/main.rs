//! Measures the command on generated crates, and prints the table of `docs/performance.md`.
//!
//! The arguments are the numbers of annotated functions, 200 and 2000 by default. It needs Linux.

#[cfg(target_os = "linux")]
mod measure;
#[cfg(target_os = "linux")]
mod scenario;

#[cfg(target_os = "linux")]
fn main() {
    let mut sizes: Vec<usize> = std::env::args().flat_map(|it| it.parse()).collect();
    if sizes.is_empty() {
        sizes = vec![200, 2000];
    }
    let columns = Vec::from_iter(sizes.into_iter().map(scenario::run));
    for (line, (name, _)) in columns[0].iter().enumerate() {
        let cells = Vec::from_iter(columns.iter().map(|column| &*column[line].1));
        println!("| {name} | {} |", cells.join(" | "));
        if line == 0 {
            println!("|---|{}", "---|".repeat(cells.len()));
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("this benchmark needs Linux");
}
