//! What to analyse, in cargo's terms.

use std::path::PathBuf;

/// Cargo's selection and build flags, and the models to read beside the workspace.
#[derive(Clone, Debug)]
pub struct Request {
    pub manifest_path: Option<PathBuf>,
    /// Each `-p`.
    pub packages: Vec<String>,
    pub workspace: bool,
    pub exclude: Vec<String>,
    /// Cargo's flags that select targets, such as `--bin=demo`.
    pub targets: Vec<String>,
    pub features: Vec<String>,
    pub all_features: bool,
    pub no_default_features: bool,
    pub target: Option<String>,
    /// `release` by default.
    pub profile: String,
    pub locked: bool,
    pub offline: bool,
    pub frozen: bool,
    /// The value of `-j`.
    pub jobs: Option<usize>,
    /// Whether cargo's messages are coloured; `None` leaves that to cargo.
    pub color: Option<bool>,
    pub quiet: bool,
    /// Whether the compiler's diagnostics go to standard output as cargo's JSON messages.
    pub forwards_messages: bool,
    /// The relative path and text of each file of the models: an edition-2024 library without
    /// dependencies, whose root is `lib.rs`. When this is empty the program has no models.
    pub models: &'static [(&'static str, &'static str)],
}

impl Default for Request {
    fn default() -> Self {
        Self {
            manifest_path: None,
            packages: Vec::new(),
            workspace: false,
            exclude: Vec::new(),
            targets: Vec::new(),
            features: Vec::new(),
            all_features: false,
            no_default_features: false,
            target: None,
            profile: "release".to_owned(),
            locked: false,
            offline: false,
            frozen: false,
            jobs: None,
            color: None,
            quiet: false,
            forwards_messages: false,
            models: &[],
        }
    }
}
