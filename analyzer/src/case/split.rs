//! States a requirement's split as a function, so that it gets an ordinary row.
//!
//! The function takes the predicates' variables and does nothing. It requires each premise, and
//! satisfies the requirement's definition. So its row says: any values that meet all the premises
//! meet the definition.

use orhalt_ir::{
    Block, Body, Clause, ClauseKind, Contract, Declaration, DeclarationKind, Function,
    FunctionKind, Input, Local, LocalDeclaration, Moment, Name, Obligation, Origin, Predicate,
    Program, Rvalue, Span, Statement, Terminator, Type, Unsupported, Variable,
};
use orhalt_obligations::{Finding, Kind, Location, Outcome, Remark, RowId};

use super::outline::{Key, Node};
use super::premises::{Claim, Form, Premise};
use super::variables::Variables;

/// What the function's path has after its crate's name. No function of the user's has that name.
pub const FUNCTION: &str = "::{split}";

const CONFLICT_HELP: &str = "give the variable one type, or another name with `#[req_var]`";

pub struct Implication {
    unit: usize,
    function: Function,
    declarations: Vec<Declaration>,
    location: Location,
    /// A row for each premise.
    sources: Vec<RowId>,
    conflict: Option<String>,
    unusable: Vec<String>,
}

impl Implication {
    /// `number` sets it apart from the other splits. `parts` are the rows of its defined parts.
    pub(super) fn new(
        program: &Program,
        claim: &Claim<'_>,
        node: &Node,
        number: usize,
        parts: impl Iterator<Item = RowId>,
    ) -> Self {
        let (owner, variables) = (&program.crates[claim.unit], Variables::new(program, claim));
        let (span, mut declarations) = (span(&node.location), Vec::new());
        let premises = claim.premises.iter().map(|it| (ClauseKind::Requires, it));
        let all = [(ClauseKind::Satisfies, &claim.goal)]
            .into_iter()
            .chain(premises);
        let clauses = all.enumerate().map(|(at, (kind, premise))| {
            // Each has a name of its own, which no attribute can have, and so no other checker.
            let obligation = Obligation {
                owner: owner.id.clone(),
                name: format!("{}::{}::{at}", node.location.file, claim.goal.name),
            };
            let (clause, declaration) = clause(kind, premise, obligation, &variables, &span);
            declarations.extend(declaration);
            clause
        });
        let variable = |name: String, is_reference| Variable {
            name,
            output: false,
            is_reference,
        };
        let positions = 0..variables.parameters().count();
        let contract = Contract {
            parameters: (positions.map(|at| Some(variable(at.to_string(), true)))).collect(),
            result: variable(String::new(), false),
            clauses: clauses.collect(),
            halts_on_cancel: false,
            is_abstract: false,
            inherited: None,
        };
        let body = match variables.conflict.clone() {
            Some(what) => Err(Unsupported {
                what,
                span: span.clone(),
            }),
            None => Ok(body(&variables, &span)),
        };
        let sources = claim.premises.iter().filter_map(|it| it.site);
        Self {
            unit: claim.unit,
            function: Function {
                unread_accesses: Vec::new(),
                is_extern: false,
                name: Name::new(format!("{}::{{split#{number}}}", owner.id)),
                path: format!("{}{FUNCTION}", owner.name),
                kind: FunctionKind::Function,
                span,
                generics: variables.generics,
                body,
                contract: Some(contract),
            },
            declarations,
            location: node.location.clone(),
            sources: sources.map(|it| it.row()).chain(parts).collect(),
            conflict: variables.conflict,
            unusable: claim.unusable.clone(),
        }
    }

    pub fn name(&self) -> &Name {
        &self.function.name
    }

    /// Where its requirement has its id.
    pub fn location(&self) -> &Location {
        &self.location
    }

    pub fn row(&self) -> RowId {
        RowId {
            function: self.name().to_string(),
            clause: 0,
        }
    }

    pub(super) fn key(&self) -> Key {
        Key::new(self.unit, self.name().as_str(), 0)
    }

    pub fn add_to(&self, program: &mut Program) {
        let owner = &mut program.crates[self.unit];
        owner.functions.push(self.function.clone());
        owner.declarations.extend(self.declarations.iter().cloned());
    }

    /// Drops the rows of the premises, which are no checks, and rewords what is said of a function.
    pub fn restate(&self, findings: &mut Vec<Finding>) {
        let is_own = |id: &RowId| id.function == self.name().as_str();
        findings.retain(|it| !is_own(&it.id) || it.kind != Kind::Requires);
        let Some(finding) = findings.iter_mut().find(|it| is_own(&it.id)) else {
            return;
        };
        finding.available.retain(|it| !is_own(it));
        finding.available.extend(self.sources.iter().cloned());
        let open = |code: &str, message: String, help: &str| {
            Outcome::Undecided(Remark {
                code: code.to_owned(),
                message,
                location: self.location.clone(),
                help: Some(help.to_owned()),
            })
        };
        match (&mut finding.outcome, &self.conflict) {
            (outcome, Some(why)) => *outcome = open("split-types", why.clone(), CONFLICT_HELP),
            (Outcome::Holds(lemmas), _) => lemmas.retain(|it| !is_own(&it.row)),
            // The obligations that were left out may well exclude these values.
            (Outcome::Broken(_), _) if !self.unusable.is_empty() => {
                let causes = super::list(&self.unusable);
                let message = format!("the definition does not follow from the rest: {causes}");
                let help = "give that obligation a `#[defines]`";
                finding.outcome = open("split-premise", message, help);
            }
            (Outcome::Broken(example), _) => {
                let message = &mut example.failure.message;
                *message = format!("these values meet its obligations and parts, but {message}");
                let help = "give the requirement another obligation, or make one say more";
                example.failure.help = Some(help.to_owned());
            }
            (Outcome::Undecided(reason), _) if reason.code == "vacuous" => {
                let message = "no values were found that meet all its obligations and parts";
                let help = "anything follows from a contradiction; correct the obligations";
                finding.outcome = open("vacuous", message.to_owned(), help);
            }
            (Outcome::Undecided(reason), _) => {
                let help = "simplify the predicates, or add a part with a `#[defines]`";
                reason.help = Some(help.to_owned());
            }
            (Outcome::Assumed | Outcome::Halts(_), _) => {}
        }
    }
}

/// A clause for a premise or the goal, and the declaration that gives it its predicate.
fn clause(
    kind: ClauseKind,
    premise: &Premise<'_>,
    obligation: Obligation,
    variables: &Variables,
    span: &Span,
) -> (Clause, Option<Declaration>) {
    let inputs = premise.predicate.inputs.iter().map(|input| Input {
        variable: variables.position(input).to_string(),
        moment: Moment::Entry,
        snapshot: input.snapshot.clone(),
    });
    let predicate = Predicate {
        inputs: inputs.collect(),
        ..premise.predicate.clone()
    };
    let (in_place, declared) = match premise.form {
        Form::InPlace => (Some(predicate), None),
        Form::Checker => (None, Some(DeclarationKind::Checker(predicate))),
        Form::Definition => (None, Some(DeclarationKind::Definition(predicate))),
    };
    let declaration = declared.map(|kind| Declaration {
        obligation: obligation.clone(),
        text: premise.text.to_owned(),
        span: span.clone(),
        kind,
    });
    let clause = Clause {
        writer: None,
        secrecy: None,
        kind,
        obligation,
        written: premise.name.to_owned(),
        span: span.clone(),
        attribute_line: span.line,
        in_place,
        site: String::new(),
        origin: Origin::Own,
        // A definition that holds did not overflow, while a checker that passed may have wrapped.
        is_signed: kind == ClauseKind::Requires && premise.form == Form::Definition,
    };
    (clause, declaration)
}

fn body(variables: &Variables, span: &Span) -> Body {
    let result = LocalDeclaration {
        ty: Type::UNIT,
        name: None,
    };
    let parameters = variables.parameters().map(|(name, ty)| LocalDeclaration {
        ty: ty.clone().shared(),
        name: Some(name.into()),
    });
    let locals = Vec::from_iter([result].into_iter().chain(parameters));
    let unit = Rvalue::Aggregate(Vec::new());
    Body {
        parameter_count: locals.len() as u32 - 1,
        locals,
        blocks: vec![Block {
            statements: vec![Statement::Assign(Local(0).into(), unit, span.clone())],
            terminator: Terminator::Return,
            span: span.clone(),
        }],
    }
}

fn span(location: &Location) -> Span {
    Span {
        file: location.file.as_str().into(),
        line: location.line,
        column: location.column,
        end_line: location.end_line,
        end_column: location.end_column,
    }
}
