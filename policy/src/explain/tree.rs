//! Draws the configuration graph and the operators with lines of text.

use super::{back_ends, bindings, level_name};
use crate::Link;
use crate::bind::{Enforcement, Goal};

pub struct Tree(String, Vec<Tree>);

impl Tree {
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.0.clone()];
        for (at, child) in self.1.iter().enumerate() {
            let is_last = at + 1 == self.1.len();
            let (first, rest) = if is_last {
                ("└─ ", "   ")
            } else {
                ("├─ ", "│  ")
            };
            let margins = std::iter::once(first).chain(std::iter::repeat(rest));
            lines.extend(
                margins
                    .zip(child.lines())
                    .map(|(margin, line)| format!("{margin}{line}")),
            );
        }
        lines
    }
}

/// A level with all that is made of it. A shuffle is drawn under its last operand.
pub fn levels(enforcement: &Enforcement, at: usize) -> Tree {
    let refinement = &enforcement.refinement;
    let mut children = Vec::new();
    for (child, level) in refinement.levels.iter().enumerate() {
        if level.parents.last() == Some(&at) {
            children.push(levels(enforcement, child));
        } else if level.parents.contains(&at) {
            children.push(Tree(format!("into [{}]", child + 1), Vec::new()));
        }
    }
    for (index, machine) in enforcement.machines.iter().enumerate() {
        if machine.level == at {
            let (bindings, back_ends) =
                (bindings(enforcement, index), back_ends(enforcement, index));
            let label = format!("bind {bindings}: machine {}, for {back_ends}", machine.name);
            children.push(Tree(label, Vec::new()));
        }
    }
    let mut label = level_name(refinement, at);
    if refinement
        .vacuities
        .iter()
        .any(|it| it.level == at && it.waiver.is_none())
    {
        label += " (vacuous)";
    }
    Tree(label, children)
}

/// Operators that are all about one machine, or all for one back end, take one line.
pub fn goals(enforcement: &Enforcement, link: &Link<Goal>) -> Tree {
    let leaves = link.leaves();
    let machine = |goal: &Goal| enforcement.machines[goal.machine].name.as_str();
    let is_one_machine = leaves.iter().all(|it| it.machine == leaves[0].machine);
    let line = match link {
        _ if is_one_machine => format!("{} by {}", machine(leaves[0]), inline(link, &back_end)),
        Link::Join(operator, operands)
            if leaves.iter().any(|it| it.back_end != leaves[0].back_end) =>
        {
            let children = operands.iter().map(|it| goals(enforcement, it));
            return Tree(operator.to_string(), children.collect());
        }
        _ => format!("{} by {}", inline(link, &machine), back_end(leaves[0])),
    };
    Tree(line, Vec::new())
}

pub fn back_end(goal: &Goal) -> &'static str {
    goal.back_end.keyword()
}

pub fn inline<'a>(link: &Link<Goal>, name: &impl Fn(&Goal) -> &'a str) -> String {
    match link {
        Link::Leaf(goal) => name(goal).to_owned(),
        Link::Join(operator, operands) => {
            let operands: Vec<_> = operands.iter().map(|it| inline(it, name)).collect();
            format!("{operator}({})", operands.join(", "))
        }
    }
}
