//! The four things that administrators can do.

use orhalt::satisfies;

use super::Role;

/// What a typed command asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    OverrideLock,
    ArchiveLog,
    UpdateConfig,
    Shutdown,
}

impl Operation {
    const ALL: [Self; 4] = [
        Self::OverrideLock,
        Self::ArchiveLog,
        Self::UpdateConfig,
        Self::Shutdown,
    ];

    /// Takes any prefix of a command that holds its first word.
    #[satisfies("no_panic")]
    pub fn parse(line: &str) -> Option<Self> {
        let line = line.trim();
        Self::ALL.into_iter().find(|operation| {
            let (first, rest) = operation.command();
            line.strip_prefix(first)
                .is_some_and(|typed| rest.starts_with(typed))
        })
    }

    /// The command's first word, and the rest of it.
    #[satisfies("no_panic")]
    pub fn command(self) -> (&'static str, &'static str) {
        match self {
            Self::OverrideLock => ("OVERRIDE", " LOCK"),
            Self::ArchiveLog => ("ARCHIVE", " LOG"),
            Self::UpdateConfig => ("UPDATE", " CONFIG DATA"),
            Self::Shutdown => ("SHUTDOWN", ""),
        }
    }

    /// Who may do it.
    #[satisfies("no_panic")]
    pub fn role(self) -> Role {
        match self {
            Self::OverrideLock => Role::Guard,
            Self::ArchiveLog => Role::AuditManager,
            Self::UpdateConfig | Self::Shutdown => Role::SecurityOfficer,
        }
    }
}
