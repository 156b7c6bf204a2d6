//! Shows an edit as a unified diff.

use std::path::Path;

use similar::{Algorithm, ChangeTag};

use super::Edit;

const CONTEXT: usize = 3;

impl Edit {
    /// A diff that `git apply` and `patch -p1` take in the folder `root`.
    pub fn diff(&self, root: &Path) -> String {
        let canonical = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let relative = self
            .path
            .strip_prefix(root)
            .or(self.path.strip_prefix(canonical));
        let parts = relative
            .unwrap_or(&self.path)
            .iter()
            .filter(|it| *it != "/");
        let path = Vec::from_iter(parts.map(|it| it.to_string_lossy())).join("/");
        let name = |side, text: &Option<String>| match text {
            Some(_) => quoted(&format!("{side}/{path}")),
            None => "/dev/null".to_owned(),
        };
        let mut diff = format!(
            "--- {}\n+++ {}\n",
            name("a", &self.before),
            name("b", &self.after)
        );

        // To git only a line feed ends a line, while `similar` would also split at a lone return.
        let [old, new] = [&self.before, &self.after]
            .map(|it| Vec::from_iter(it.as_deref().unwrap_or_default().split_inclusive('\n')));
        let operations = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
        let mut growth = 0;
        for hunk in similar::group_diff_ops(operations, CONTEXT) {
            let start = hunk[0].old_range().start;
            let removed: usize = hunk.iter().map(|it| it.old_range().len()).sum();
            let added: usize = hunk.iter().map(|it| it.new_range().len()).sum();
            let range = |start: usize, length: usize| format!("{},{length}", start + length.min(1));
            let new_start = start.saturating_add_signed(growth);
            diff += &format!(
                "@@ -{} +{} @@\n",
                range(start, removed),
                range(new_start, added)
            );
            growth += added.cast_signed() - removed.cast_signed();
            for change in hunk.iter().flat_map(|it| it.iter_changes(&old, &new)) {
                diff.push(match change.tag() {
                    ChangeTag::Equal => ' ',
                    ChangeTag::Delete => '-',
                    ChangeTag::Insert => '+',
                });
                diff += change.value();
                if !diff.ends_with('\n') {
                    diff += "\n\\ No newline at end of file\n";
                }
            }
        }
        diff
    }
}

/// A name as git writes it in a header.
fn quoted(name: &str) -> String {
    let is_special = |it: char| it.is_ascii_control() || it == '"' || it == '\\';
    if name.contains(is_special) {
        let escaped = name.chars().map(|it| match is_special(it) {
            true => format!("\\{:03o}", u32::from(it)),
            false => it.to_string(),
        });
        format!("\"{}\"", String::from_iter(escaped))
    } else if name.contains(' ') {
        format!("{name}\t")
    } else {
        name.to_owned()
    }
}
