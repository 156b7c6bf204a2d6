//! Mutants of the functions that the corpus says are proved.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::case::Case;
use crate::mutate::mutants;
use crate::prune::prune;
use crate::repository;

/// Each mutant, and whether its file asks for overflow checks.
pub fn corpus_mutants() -> Result<Vec<(Case, bool)>> {
    let mut cases = Vec::new();
    for path in files()? {
        let source = fs::read_to_string(&path)?;
        let stem = path.file_stem().unwrap_or_default().display();
        let lines = source
            .lines()
            .filter_map(|it| it.trim().strip_prefix("//="));
        let (mut proved, mut overflow_checks) = (BTreeSet::new(), false);
        for line in lines {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [function, _, "proved" | "established"] => drop(proved.insert(function)),
                ["overflow-checks"] => overflow_checks = true,
                _ => {}
            }
        }
        let whole = syn::parse_file(&source)?;
        for function in proved {
            let mut file = whole.clone();
            prune(&mut file, function);
            for (at, mutant) in mutants(&file, function).iter().enumerate() {
                let name = format!("{stem}_{function}_{at}");
                cases.push((Case::new(name, mutant), overflow_checks));
            }
        }
    }
    Ok(cases)
}

fn files() -> Result<BTreeSet<PathBuf>> {
    let mut files = BTreeSet::new();
    for folder in fs::read_dir(repository().join("tests/corpus"))? {
        for file in fs::read_dir(folder?.path()).into_iter().flatten() {
            files.insert(file?.path());
        }
    }
    files.retain(|it| it.extension().is_some_and(|it| it == "rs"));
    Ok(files)
}
