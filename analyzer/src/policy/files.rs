//! Finds and reads the policy files of a package.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Error};
use orhalt_frontend::{Member, Root};
use orhalt_obligations::{Location, Remark};
use orhalt_policy::apply::{self, Edit};
use orhalt_policy::bind::Enforcement;
use orhalt_policy::syntax::{self, DefinitionKind, Library};
use orhalt_policy::{Diagnostic, Sources, Span};

use crate::report;

/// Beside the package's manifest.
pub const FOLDER: &str = "policies";

/// What one package's policy files ask.
pub struct Files {
    pub member: Member,
    pub root: PathBuf,
    pub sources: Sources,
    pub enforcements: Vec<Enforcement>,
    /// On each policy in the package's own folder that no `enforce` reaches.
    pub unenforced: Vec<Remark>,
}

impl Files {
    /// Adds each file that it opens to `read`, whether or not it succeeds.
    pub fn read(root: &Path, member: &Member, read: &mut Vec<PathBuf>) -> anyhow::Result<Self> {
        let folder = root.join(&member.directory).join(FOLDER);
        let paths = list(&folder).with_context(|| format!("cannot read `{}`", folder.display()))?;
        let mut files = Self {
            member: member.clone(),
            root: root.to_owned(),
            sources: Sources::default(),
            enforcements: Vec::new(),
            unenforced: Vec::new(),
        };
        let library = syntax::read(&paths, &mut files.sources);
        read.extend(files.sources.0.iter().map(|it| it.path.clone()));
        let library = library.map_err(|it| files.fault(&it))?;
        let enforcements = orhalt_policy::enforcements(&library);
        files.enforcements = enforcements.map_err(|it| files.fault(&it))?;
        files.unenforced = files.find_unenforced(&library, &paths);
        Ok(files)
    }

    /// A file that is imported from elsewhere may hold policies for other packages.
    fn find_unenforced(&self, library: &Library, own: &[PathBuf]) -> Vec<Remark> {
        let own = BTreeSet::from_iter(own.iter().map(|it| self.name_of(it)));
        let levels = self
            .enforcements
            .iter()
            .flat_map(|it| &it.refinement.levels);
        let enforced = BTreeSet::from_iter(levels.map(|it| &it.policy.text));
        let policies = (library.definitions.values())
            .filter(|it| matches!(it.kind, DefinitionKind::Policy(_)))
            .map(|it| &it.name);
        let remarks = policies
            .filter(|it| !enforced.contains(&it.text))
            .map(|it| Remark {
                code: super::UNENFORCED.to_owned(),
                message: format!("nothing enforces the policy `{}`", it.text),
                location: self.locate(it.span),
                help: Some(format!("add `enforce {} by CONFIGURATION;`", it.text)),
            });
        remarks
            .filter(|it| own.contains(&it.location.file))
            .collect()
    }

    /// What `apply` would change.
    pub fn plan(&mut self) -> Result<Vec<Edit>, Diagnostic> {
        let start = |it: &Root| apply::Crate {
            name: it.name.clone(),
            root: it.file.clone(),
        };
        let roots = || self.member.roots.iter();
        let is_alone = self.member.roots.len() == 1;
        let library = roots().find(|it| it.is_linkable || (is_alone && !it.is_binary));
        let package = apply::Package {
            library: library.map(start),
            binaries: roots().filter(|it| it.is_binary).map(start).collect(),
            runtime: self.member.runtime.clone(),
        };
        apply::plan(&package, &self.enforcements, &mut self.sources)
    }

    /// As the report has it: from the workspace's root, if it is inside that.
    pub fn name_of(&self, path: &Path) -> String {
        let real = |it: &Path| fs::canonicalize(it).unwrap_or_else(|_| it.to_owned());
        let (root, whole) = (real(&self.root), real(path));
        let inside = whole.strip_prefix(root).or(path.strip_prefix(&self.root));
        (inside.unwrap_or(&whole).to_string_lossy()).replace(MAIN_SEPARATOR, "/")
    }

    pub fn locate(&self, span: Span) -> Location {
        let [(line, column), (end_line, end_column)] =
            [span.start, span.end].map(|it| self.sources.position(span.file, it));
        Location {
            file: self.name_of(&self.sources.get(span.file).path),
            line: line as u32,
            column: column as u32,
            end_line: end_line as u32,
            end_column: end_column as u32,
        }
    }

    pub fn fault(&self, diagnostic: &Diagnostic) -> Error {
        let first = diagnostic.span.map(|it| (it, String::new()));
        let labels = first.iter().chain(&diagnostic.notes);
        let labels = labels.map(|(span, text)| (self.locate(*span), text.clone()));
        let (title, help) = (&diagnostic.message, diagnostic.help.as_deref());
        report::fault(title, labels.collect(), help, self.root.clone())
    }
}

/// On each file in the workspace's own folder that no package has read.
pub fn unread(root: &Path, read: &[PathBuf]) -> Vec<Remark> {
    let read = BTreeSet::from_iter(read.iter().flat_map(fs::canonicalize));
    let all = list(&root.join(FOLDER)).unwrap_or_default().into_iter();
    let unread = all.filter(|it| fs::canonicalize(it).is_ok_and(|it| !read.contains(&it)));
    let remarks = unread.map(|path| {
        let file = path.strip_prefix(root).unwrap_or(&path).to_string_lossy();
        let file = file.replace(MAIN_SEPARATOR, "/");
        Remark {
            code: super::UNENFORCED.to_owned(),
            message: format!("no package reads `{file}`"),
            location: Location {
                file,
                line: 1,
                column: 1,
                end_line: 1,
                end_column: 1,
            },
            help: Some(format!(
                "move it into a package's `{FOLDER}` folder, or `import` it there"
            )),
        }
    });
    remarks.collect()
}

/// The policy files in a folder and under it. An editor's hidden files are none.
fn list(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    match fs::metadata(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        result => result?,
    };
    let walk = walkdir::WalkDir::new(folder).follow_links(true);
    let is_shown = |it: &walkdir::DirEntry| !it.file_name().to_string_lossy().starts_with('.');
    let mut paths = Vec::new();
    for entry in walk.sort_by_file_name().into_iter().filter_entry(is_shown) {
        let path = entry?.into_path();
        if path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("policy"))
        {
            paths.push(path);
        }
    }
    Ok(paths)
}
