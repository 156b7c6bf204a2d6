//! Finds machines that ask nothing, and runs that a monitor cannot judge.

use std::collections::BTreeSet;

use super::roles::{Role, Roles};
use super::{Action, Case, Enforcement, Machine};
use crate::refine::{Leaf, Refinement, Vacuity, VacuityKind};
use crate::syntax::Moment;

impl Case {
    fn has_check(&self) -> bool {
        (self.actions.iter()).any(|it| matches!(it, Action::Check { .. }))
    }
}

impl Machine {
    /// Whether some run that ends breaks it. If none does, its monitor never halts.
    pub fn can_halt(&self) -> bool {
        let mut cases = self.inputs.iter().flat_map(|it| &it.cases);
        self.table.may_end.contains(&false)
            || self.table.next.iter().flatten().any(Option::is_none)
            || cases.any(Case::has_check)
    }

    /// Whether it may forbid an endless run that its table lets through.
    pub fn may_stall(&self) -> bool {
        !matches!(self.language.stalls(), Ok(None))
    }
}

impl Enforcement {
    /// Whether a run that calls no bound function surely meets the machine. Only the package's own
    /// `main` has such a run judged.
    pub fn allows_silence(&self, machine: &Machine) -> bool {
        let mut states = BTreeSet::from([0]);
        for moment in [Moment::Start, Moment::Exit] {
            for input in &machine.inputs {
                let trigger = &self.triggers[input.trigger].trigger;
                if std::mem::discriminant(&trigger.moment) != std::mem::discriminant(&moment) {
                    continue;
                }
                let after = states.iter().flat_map(|at: &usize| {
                    input.cases.iter().map(|case| {
                        let next = machine.table.next[*at][case.letter as usize];
                        next.filter(|_| !case.has_check()).map(|it| it as usize)
                    })
                });
                let Some(after) = after.collect::<Option<Vec<_>>>() else {
                    return false;
                };
                if trigger.guard.is_none() && input.keys.is_empty() {
                    states.clear();
                }
                states.extend(after);
            }
        }
        states.iter().all(|it| machine.table.may_end[*it])
    }
}

/// An inserted event cannot fail to happen, so only a check can stand for what its order forbade.
pub(super) fn vacuity(
    refinement: &Refinement,
    leaf: &Leaf,
    roles: &Roles,
    machine: &Machine,
) -> Option<Vacuity> {
    let policy = &roles.level.policy.text;
    let is_known = refinement.vacuities.iter().any(|it| {
        it.kind == VacuityKind::Universal && refinement.levels[it.level].policy.text == *policy
    });
    let update = (roles.events.values()).find(|it| matches!(it, Role::Update(_)))?;
    let name = update.name();
    (!is_known && !machine.can_halt() && !machine.may_stall()).then(|| Vacuity {
        kind: VacuityKind::Universal,
        level: leaf.level,
        message: format!(
            "`{policy}` allows everything once `{}` is inserted, since a `do` cannot fail and \
             there is no `check`",
            name.text
        ),
        span: name.span,
        waiver: None,
    })
}
