//! The eight states of user entry, and the only way to change between them.

use orhalt::satisfies;

/// How far a user has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    Quiescent,
    GotUserToken,
    WaitingFinger,
    GotFinger,
    WaitingUpdateToken,
    WaitingEntry,
    WaitingRemoveTokenSuccess,
    WaitingRemoveTokenFail,
}

/// Holds the stage. Whatever else wrote it, or replaced the whole, would owe the same rule.
#[satisfies("legal_change")]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    stage: Stage,
}

impl Progress {
    #[satisfies("no_panic")]
    pub fn stage(&self) -> Stage {
        self.stage
    }

    #[satisfies("legal_change")]
    pub fn advance(&mut self, next: Stage) {
        self.stage = next;
    }
}
