//! Which packages each file speaks of, and how much of them the run sees.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use orhalt_frontend::{Member, Request};
use orhalt_ir::{Crate, Name, Program, Role};

use super::file;

/// The package without which nothing has an obligation.
const RUNTIME: &str = "orhalt";

/// The members of the workspace that may have rows.
pub struct Packages {
    all: BTreeMap<String, Package>,
    /// The package of each crate that was read.
    of_crate: HashMap<Name, String>,
    /// The package whose manifest is the workspace's.
    root: Option<String>,
}

struct Package {
    /// Where its own requirements would be.
    file: String,
    /// Itself, and the packages that it depends on, directly or through members.
    uses: BTreeSet<String>,
    is_selected: bool,
    is_read: bool,
    /// Whether its library and every binary that this configuration has were read.
    is_read_whole: bool,
}

/// What one file is about.
pub struct Scope {
    /// Relative to the workspace root.
    pub file: String,
    /// The package beside the file, to which its bare names belong.
    pub home: Option<String>,
    /// The packages whose functions can meet its requirements.
    pub packages: BTreeSet<String>,
    /// The packages for which it replaces the theorem over all rows.
    pub governed: BTreeSet<String>,
    /// Whether its requirements are in this run's theorem.
    pub applies: bool,
    /// The packages of which it could name something that the run has not read.
    pub unread: Vec<String>,
}

impl Packages {
    pub fn new(members: &[Member], program: &Program, request: &Request) -> Self {
        let crates = || program.crates.iter().filter(|it| it.role != Role::Models);
        let mut all = BTreeMap::new();
        for member in members {
            let read = Vec::from_iter(crates().filter(|it| it.package == member.name));
            let uses = closure(members, member);
            let has_contract = |it: &&Crate| it.functions.iter().any(|it| it.contract.is_some());
            let file = match member.directory.as_str() {
                "" => file::NAME.to_owned(),
                directory => format!("{directory}/{}", file::NAME),
            };
            // A library and a binary may share a name.
            let is_among_read = |name: &String| {
                let count = member.crates.iter().filter(|it| *it == name).count();
                read.iter().filter(|it| it.name == *name).count() >= count
            };
            let package = Package {
                file,
                is_selected: member.is_selected,
                is_read: !read.is_empty(),
                is_read_whole: (member.is_selected && request.targets.is_empty())
                    || member.crates.iter().all(is_among_read),
                uses,
            };
            let is_user = package.uses.contains(RUNTIME) && member.name != RUNTIME;
            if is_user || member.is_selected || read.iter().any(has_contract) {
                all.insert(member.name.clone(), package);
            }
        }
        let root = members.iter().find(|it| it.directory.is_empty());
        Self {
            all,
            of_crate: (crates().map(|it| (it.id.clone(), it.package.clone()))).collect(),
            root: root.map(|it| it.name.clone()),
        }
    }

    /// The workspace's file, and that of each package which the run reads or which uses such a one.
    pub fn scopes(&self) -> Vec<Scope> {
        let mut scopes = vec![self.workspace()];
        let is_read = |name: &String| self.all.get(name).is_some_and(|it| it.is_read);
        for (name, package) in &self.all {
            if package.file != file::NAME && package.uses.iter().any(is_read) {
                scopes.push(Scope {
                    file: package.file.clone(),
                    home: Some(name.clone()),
                    packages: package.uses.clone(),
                    governed: BTreeSet::from([name.clone()]),
                    applies: package.is_selected,
                    // A dependency that was not read is no part of this configuration.
                    unread: Vec::from_iter((!package.is_read_whole).then(|| name.clone())),
                });
            }
        }
        scopes
    }

    fn workspace(&self) -> Scope {
        Scope {
            file: file::NAME.to_owned(),
            home: self.root.clone(),
            packages: self.all.keys().cloned().collect(),
            governed: self.all.keys().cloned().collect(),
            applies: true,
            unread: self.those(|it| !it.is_read_whole),
        }
    }

    fn those(&self, test: impl Fn(&Package) -> bool) -> Vec<String> {
        let found = self.all.iter().filter(|(_, it)| test(it));
        found.map(|(name, _)| name.clone()).collect()
    }

    pub fn selected(&self) -> Vec<String> {
        self.those(|it| it.is_selected)
    }

    /// The packages that may have rows which the run does not list.
    pub fn left_out(&self) -> Vec<String> {
        self.those(|it| !it.is_selected || !it.is_read_whole)
    }

    /// Whether the run has every proof that could use a row of the package.
    pub fn sees_all_users_of(&self, package: &str) -> bool {
        let mut users = self.all.values().filter(|it| it.uses.contains(package));
        users.all(|it| it.is_selected && it.is_read_whole)
    }

    /// `None` for a crate outside the workspace.
    pub fn of_crate(&self, id: &Name) -> Option<&str> {
        self.of_crate.get(id).map(String::as_str)
    }

    /// Whether it is the user's, and not the second copy of a crate that a macro depends on.
    pub fn is_original(&self, candidate: &Crate) -> bool {
        let package = self.all.get(&candidate.package);
        match candidate.role {
            Role::Selected => true,
            Role::Dependency => package.is_some_and(|it| !it.is_selected),
            Role::Models => false,
        }
    }
}

fn closure(members: &[Member], start: &Member) -> BTreeSet<String> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![&start.name]);
    while let Some(name) = pending.pop() {
        if found.insert(name.clone()) {
            let member = members.iter().find(|it| it.name == *name);
            pending.extend(member.into_iter().flat_map(|it| &it.dependencies));
        }
    }
    found
}
