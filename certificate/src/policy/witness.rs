//! Reads the invariants and ranks of a certificate. They are claims, and nothing rests on them unproved.

use super::tokens::Tokens;
use super::{Expression, Policy, PolicyError, grammar};

const LONGEST_RANK: usize = 64;

/// Why no run breaks a policy.
#[derive(Clone, Debug)]
pub struct Witness {
    /// What holds in every state.
    pub invariant: Expression,
    /// For each `require`, and each state of its automaton.
    pub annotations: Vec<Vec<Annotation>>,
}

/// What is claimed of the runs that are in one state of an automaton.
#[derive(Clone, Debug)]
pub struct Annotation {
    pub invariant: Expression,
    /// Numbers that are compared as words are in a dictionary. Any further ones are 0.
    pub rank: Vec<Expression>,
}

impl Witness {
    /// The text is `INVARIANT;`, and then `INVARIANT, RANK, ..;` for each state in turn.
    pub fn parse(text: &str, policy: &Policy) -> Result<Self, PolicyError> {
        let tokens = &mut Tokens::new(text)?;
        let invariant = grammar::condition(tokens, policy)?;
        tokens.expect(";")?;
        let mut annotations = Vec::new();
        for (_, automaton) in &policy.requirements {
            let each = automaton.edges.iter().map(|_| annotation(tokens, policy));
            annotations.push(each.collect::<Result<_, _>>()?);
        }
        tokens.expect("")?;
        Ok(Self {
            invariant,
            annotations,
        })
    }
}

fn annotation(tokens: &mut Tokens<'_>, policy: &Policy) -> Result<Annotation, PolicyError> {
    let (invariant, mut rank) = (grammar::condition(tokens, policy)?, Vec::new());
    while rank.len() < LONGEST_RANK && tokens.accept(",") {
        rank.push(grammar::plain(tokens, policy)?);
    }
    tokens.expect(";")?;
    Ok(Annotation { invariant, rank })
}
