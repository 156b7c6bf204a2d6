//! The time to compile a library of 1,000 annotated functions, without its dependencies.

use std::fs;
use std::process::Command;
use std::time::Instant;

use crate::{print_heading, print_row, program, run, scratch};

const FUNCTIONS: usize = 1000;
const REPEATS: usize = 3;

/// A function, and its attribute for each of [`STYLES`]. Each copy has its own `N` and type `T`.
const TEMPLATES: [(&str, [&str; 5]); 3] = [
    (
        "pub fn f_N(x: T, y: T) -> T {
            let (low, high) = if x < y { (x, y) } else { (y, x) };
            let step = (high - low) / 2;
            low.saturating_add(step).max(x).max(N)
        }",
        [
            "",
            "#[contracts::ensures(x <= ret)]",
            "#[anodized::spec(ensures: |output| x <= output)]",
            r#"#[orhalt::satisfies("p_N" = |x, result| x <= result)]"#,
            r#"#[orhalt::satisfies("no_less")]"#,
        ],
    ),
    (
        "pub fn f_N(items: &[T], limit: T) -> Option<T> {
            let mut total = *items.first()?;
            for item in &items[1..] {
                if *item > limit + N {
                    return None;
                }
                total = total.checked_add(*item)?;
            }
            Some(total)
        }",
        [
            "",
            "#[contracts::ensures(ret.is_none() || !items.is_empty())]",
            "#[anodized::spec(ensures: |output| output.is_none() || !items.is_empty())]",
            r#"#[orhalt::satisfies("p_N" = |items, result| result.is_none() || !items.is_empty())]"#,
            r#"#[orhalt::satisfies("from_items")]"#,
        ],
    ),
    (
        "pub fn f_N(level: &mut T, amount: T) {
            match level.checked_add(amount) {
                Some(sum) if sum <= 5000 + N => *level = sum,
                _ => *level = (*level).max(5000 + N),
            }
        }",
        [
            "",
            "#[contracts::ensures(old(*level) <= *level)]",
            "#[anodized::spec(captures: before = *level, ensures: before <= *level)]",
            r#"#[orhalt::satisfies("p_N" = |old_level, new_level| old_level <= new_level)]"#,
            r#"#[orhalt::satisfies("raised")]"#,
        ],
    ),
];

const STYLES: [&str; 5] = [
    "No check",
    "`contracts`",
    "`anodized`",
    "Checker in place",
    "`#[checks]`",
];

const CHECKERS: &str = r#"
    #[orhalt::checks("no_less")]
    fn no_less<T: Ord>(x: &T, result: &T) -> bool { x <= result }
    #[orhalt::checks("from_items")]
    fn from_items<T>(items: &[T], result: &Option<T>) -> bool { result.is_none() || !items.is_empty() }
    #[orhalt::checks("raised")]
    fn raised<T: Ord>(old_level: &T, new_level: &T) -> bool { old_level <= new_level }
"#;

fn source(style: usize) -> String {
    let functions = (0..FUNCTIONS).map(|number| {
        let (function, attributes) = TEMPLATES[number % TEMPLATES.len()];
        let function = function.replace('T', ["u32", "u64", "i32", "usize"][number % 4]);
        let text = format!("{}\n{function}\n", attributes[style]);
        // The `N` of `None` is no placeholder.
        let pieces = text
            .split("None")
            .map(|it| it.replace('N', &number.to_string()));
        Vec::from_iter(pieces).join("None")
    });
    let checkers = (style == STYLES.len() - 1).then(|| CHECKERS.to_owned());
    functions.chain(checkers).collect()
}

pub fn table() {
    let root = scratch().join("library");
    fs::create_dir_all(root.join("src")).unwrap();
    fs::create_dir_all(root.join(".cargo")).unwrap();
    for file in ["Cargo.lock", ".cargo/config.toml"] {
        fs::copy(program().join(file), root.join(file)).unwrap();
    }
    let manifest = fs::read_to_string(program().join("Cargo.toml")).unwrap();
    let manifest = manifest.replace("path = \"", &format!("path = \"{}/", program().display()));
    fs::write(root.join("Cargo.toml"), manifest).unwrap();

    let commands = ["check", "build", "build --release"];
    let seconds = |command: &str, source: &str| {
        fs::write(root.join("src/lib.rs"), source).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(command.split(' ')).current_dir(&root);
        cargo.env("CARGO_TARGET_DIR", scratch().join("target"));
        let start = Instant::now();
        run(cargo.env("CARGO_INCREMENTAL", "0"));
        start.elapsed().as_secs_f64()
    };
    for command in commands {
        seconds(command, "");
    }
    print_heading(
        "Seconds",
        &["`cargo check`", "`cargo build`", "`cargo build --release`"],
    );
    for (style, label) in STYLES.iter().enumerate() {
        let source = source(style);
        let cells = commands.map(|command| {
            let times = (0..REPEATS).map(|_| seconds(command, &source));
            format!("{:.1}", times.fold(f64::INFINITY, f64::min))
        });
        print_row(label, cells);
    }
}
