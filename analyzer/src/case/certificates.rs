//! Verifies the certificates that an `obligations.toml` lists, for the report.

use std::path::Path;

use orhalt_certificate::Policy;
use orhalt_certificate::policy::Claim;
use orhalt_obligations::Remark;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::file::{File, Listed};

/// What the verifier says of one library. The paths are relative to the workspace root.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Certificate {
    pub library: String,
    pub certificate: String,
    pub policy: String,
    pub verified: bool,
    /// Why it is not.
    pub cause: Option<String>,
    /// BLAKE3, of the library's bytes that were checked.
    pub digest: Option<String>,
    pub function: Option<String>,
    pub requires: Vec<Statement>,
    pub assumes: Vec<Statement>,
    pub fair: Vec<Statement>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    pub name: String,
    pub text: String,
}

/// Each certificate of the file with this name, and its error if it has one.
pub fn verify(root: &Path, name: &str, file: &File) -> Vec<(Certificate, Option<Remark>)> {
    let directory = name.trim_end_matches(super::file::NAME);
    let locate = |path: &Spanned<String>| match Path::new(path.get_ref()).is_absolute() {
        true => path.get_ref().clone(),
        false => format!("{directory}{}", path.get_ref()),
    };
    let judge = |listed: &Listed| {
        let mut found = Certificate {
            library: locate(&listed.library),
            certificate: locate(&listed.certificate),
            policy: locate(&listed.policy),
            ..Certificate::default()
        };
        found.cause = found.check(root).err();
        found.verified = found.cause.is_none();
        let error = found.cause.as_ref().map(|cause| Remark {
            code: "rejected-certificate".to_owned(),
            message: format!("`{}` is not verified: {cause}", found.library),
            location: file.locate(&listed.certificate),
            help: Some("certify it with this policy: `cargo obligations certify`".to_owned()),
        });
        (found, error)
    };
    file.certificates.iter().map(judge).collect()
}

impl Certificate {
    pub fn files(&self) -> [&str; 3] {
        [&self.library, &self.certificate, &self.policy]
    }

    /// Fills in what it learns on the way.
    fn check(&mut self, root: &Path) -> Result<(), String> {
        let read = |file: &str| {
            orhalt_certificate::read(&root.join(file))
                .map_err(|error| format!("cannot read `{file}`: {error}"))
        };
        let text = String::from_utf8(read(&self.policy)?)
            .map_err(|_| format!("`{}` is not UTF-8", self.policy))?;
        let policy = Policy::parse(&text).map_err(|error| format!("{}:{error}", self.policy))?;
        let statement = |it: &Claim| Statement {
            name: it.name.clone(),
            text: it.text.clone(),
        };
        self.function = Some(policy.function.clone());
        self.requires = Vec::from_iter(policy.requirements.iter().map(|it| statement(&it.0)));
        self.assumes = policy.assumptions.iter().map(statement).collect();
        self.fair = policy.fairness.iter().map(statement).collect();

        let library = read(&self.library)?;
        self.digest = Some(blake3::hash(&library).to_string());
        orhalt_certificate::verify(&library, &read(&self.certificate)?, &policy)
            .map_err(|rejection| rejection.to_string())
    }
}
