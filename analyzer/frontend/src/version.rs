//! Which compilers the front end was tested on.

use std::fmt;

/// The stable releases on which the tests pass, without their patch numbers.
const TESTED: &[&str] = &["1.88", "1.95", "1.96"];

/// A compiler's version, as `rustc --version` prints it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CompilerVersion(pub(crate) String);

impl CompilerVersion {
    /// Whether the front end was tested on this compiler. Any other may print a form that the front
    /// end reads wrongly.
    pub fn is_tested(&self) -> bool {
        let release = self.0.split(' ').nth(1).and_then(|it| it.rsplit_once('.'));
        release
            .is_some_and(|(minor, patch)| TESTED.contains(&minor) && patch.parse::<u32>().is_ok())
    }
}

impl fmt::Display for CompilerVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_stable_releases_on_the_list_are_tested() {
        let is_tested = |text: &str| super::CompilerVersion(text.to_owned()).is_tested();
        assert!(is_tested("rustc 1.95.0 (59807616e 2026-04-14)"));
        assert!(is_tested("rustc 1.88.1"));
        for release in ["1.95.0-nightly", "1.96.0-beta.2", "1.950.0", "1.87.0", ""] {
            assert!(!is_tested(&format!("rustc {release} (0 2026-01-01)")));
        }
    }
}
