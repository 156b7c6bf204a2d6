//! The row of a policy: the function that stands for it, and what the answers come to.

use orhalt_ir::{
    Block, Body, Clause, ClauseKind, Contract, Crate, Declaration, DeclarationKind, Function,
    FunctionKind, Generics, LocalDeclaration, Name, Obligation, Origin, Program, Role, Terminator,
    Type, Variable,
};
use orhalt_obligations::{
    Counterexample, Finding, Location, Outcome, Policy, Remark, RowId, Verdict,
};
use orhalt_policy::bind::Enforcement;
use orhalt_policy::generate::PREFIX;
use orhalt_policy::refine::VacuityKind;
use orhalt_policy::{Link, Operator, Truth};

use super::Tools;
use super::back_ends::{self, Evidence};
use super::files::Files;
use super::subject::{Subject, span};

/// Adds the function to the first of the package's crates.
pub fn add(program: &mut Program, files: &Files, enforcement: &Enforcement) -> RowId {
    let (package, policy) = (&files.member.name, &enforcement.refinement.policy);
    let is_own = |it: &&mut Crate| it.package == *package && it.role == Role::Selected;
    let owner = program.crates.iter_mut().find(is_own);
    let owner = owner.expect("only a package that was read has policies");
    let (span, written) = (
        span(&files.locate(policy.span)),
        format!("{PREFIX}{}", policy.text),
    );
    let obligation = Obligation {
        owner: owner.id.clone(),
        name: written.clone(),
    };
    owner.declarations.push(Declaration {
        obligation: obligation.clone(),
        text: enforcement.refinement.text.clone(),
        span: span.clone(),
        kind: DeclarationKind::Prose,
    });
    let name = format!("{}::{{{written}}}", owner.id);
    let clause = Clause {
        kind: ClauseKind::Satisfies,
        obligation,
        written,
        span: span.clone(),
        attribute_line: span.line,
        in_place: None,
        site: String::new(),
        origin: Origin::Own,
        is_signed: false,
        writer: None,
        secrecy: None,
    };
    owner.functions.push(Function {
        name: Name::new(name.as_str()),
        path: format!("{}::{{program}}", package.replace('-', "_")),
        kind: FunctionKind::Function,
        generics: Generics::default(),
        body: Ok(Body {
            parameter_count: 0,
            locals: vec![LocalDeclaration {
                ty: Type::UNIT,
                name: None,
            }],
            blocks: vec![Block {
                statements: Vec::new(),
                terminator: Terminator::Return,
                span: span.clone(),
            }],
        }),
        span,
        contract: Some(Contract {
            parameters: Vec::new(),
            result: Variable {
                name: String::new(),
                output: false,
                is_reference: false,
            },
            clauses: vec![clause],
            halts_on_cancel: false,
            is_abstract: false,
            inherited: None,
        }),
        unread_accesses: Vec::new(),
        is_extern: false,
    });
    RowId {
        function: name,
        clause: 0,
    }
}

/// Runs the back ends, unless the program has drifted or the policy says nothing.
pub fn restate(
    finding: &mut Finding,
    subject: &Subject<'_>,
    drift: Option<Remark>,
    tools: Tools<'_>,
) {
    let mut policy = Policy {
        assumptions: assumptions(subject),
        ..Policy::default()
    };
    finding.signoff = None;
    finding.outcome = match vacuity(subject).or(drift) {
        Some(reason) => Outcome::Undecided(reason),
        None => {
            let evidence = back_ends::ask(subject, tools);
            let (outcome, checker) = join(subject, &evidence);
            finding.meaning.checker = checker;
            if evidence.truth(&Evidence::truth) == Truth::Checked {
                policy.assumptions.extend(endless(subject, &evidence));
            }
            policy.formula = formula(&evidence, &mut 0);
            policy.answers = Vec::from_iter(evidence.leaves().iter().map(|it| it.answer.clone()));
            outcome
        }
    };
    finding.meaning.policy = Some(policy);
}

fn assumptions(subject: &Subject<'_>) -> Vec<Remark> {
    let remark = |code: &str, message, at| Remark {
        code: code.to_owned(),
        message,
        location: subject.files.locate(at),
        help: None,
    };
    let vacuities = subject.enforcement.refinement.vacuities.iter();
    let waivers = vacuities.filter_map(|it| it.waiver.as_ref()).map(|it| {
        let text = format!("`{}` need not be forbidden: {}", it.event.text, it.reason);
        remark("policy-waiver", text, it.event.span)
    });
    let absent = subject.enforcement.absent.iter().map(|(event, reason)| {
        let text = format!("The program has no `{}`: {reason}", event.text);
        remark("absent-event", text, event.span)
    });
    let mut all = Vec::new();
    for remark in waivers.chain(absent) {
        if !all.contains(&remark) {
            all.push(remark);
        }
    }
    all
}

fn endless(subject: &Subject<'_>, evidence: &Link<Evidence>) -> Option<Remark> {
    let mut leaves = evidence.leaves().into_iter();
    let stalling = leaves.find(|it| it.may_stall && it.truth() != Truth::True)?;
    let text = format!(
        "No run goes on for ever without what `{}` still owes, which a monitor cannot see.",
        stalling.answer.policy
    );
    Some(subject.remark("endless-run", text, None))
}

fn vacuity(subject: &Subject<'_>) -> Option<Remark> {
    let mut all = subject.enforcement.refinement.vacuities.iter();
    let vacuity = all.find(|it| it.waiver.is_none())?;
    let help = match vacuity.kind {
        VacuityKind::Lost => {
            "correct the step, or say why in the `enforce`: `{ waive EVENT \"reason\"; }`"
        }
        VacuityKind::Universal | VacuityKind::Empty => {
            "`cargo obligations policy explain` shows each level"
        }
    };
    Some(Remark {
        code: "vacuous-policy".to_owned(),
        message: vacuity.message.clone(),
        location: subject.files.locate(vacuity.span),
        help: Some(help.to_owned()),
    })
}

/// The outcome, and a place if monitors enforce the policy without the help of any lemma.
fn join(subject: &Subject<'_>, evidence: &Link<Evidence>) -> (Outcome, Option<Location>) {
    // Only `decide` knows whether a lemma stands.
    let certain = evidence.truth(&Evidence::certain);
    let is_monitored = subject
        .enforcement
        .machines
        .iter()
        .any(|it| it.is_monitored);
    let checker = (is_monitored && certain >= Truth::Checked).then(|| subject.location());
    let outcome = match (certain, evidence.truth(&Evidence::truth)) {
        (Truth::True, _) => Outcome::Holds(Vec::new()),
        (_, Truth::True) => {
            let lemmas = evidence
                .leaves()
                .into_iter()
                .flat_map(|it| it.lemmas.clone());
            Outcome::Holds(lemmas.collect())
        }
        (Truth::Checked, _) => {
            let message = "a monitor enforces it".to_owned();
            Outcome::Undecided(subject.remark("monitored", message, None))
        }
        (Truth::False, _) if !is_monitored => Outcome::Broken(Counterexample {
            other: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
            failure: blame(subject, evidence),
        }),
        (Truth::False | Truth::Unknown, _) => Outcome::Undecided(blame(subject, evidence)),
    };
    (outcome, checker)
}

/// The most telling reason among the answers that keep the whole from being met.
fn blame(subject: &Subject<'_>, evidence: &Link<Evidence>) -> Remark {
    let mut culprits = Vec::new();
    gather(evidence, &mut culprits);
    culprits.sort_by_key(|it| it.answer.verdict == Verdict::Unknown);
    let mut reasons = culprits.iter().map(|it| &it.answer).filter_map(|it| {
        let reason = it.reason.clone()?;
        let message = format!("`{}`, by {}: {}", it.policy, it.back_end, reason.message);
        Some(Remark { message, ..reason })
    });
    reasons.next().unwrap_or_else(|| {
        let message = "the left side of `IMP` rests on lemmas".to_owned();
        subject.remark("policy-unknown", message, None)
    })
}

fn gather<'a>(link: &'a Link<Evidence>, culprits: &mut Vec<&'a Evidence>) {
    match link {
        _ if link.truth(&Evidence::certain) >= Truth::Checked => {}
        Link::Leaf(it) => culprits.push(it),
        Link::Join(Operator::Imp, operands) => gather(&operands[1], culprits),
        Link::Join(_, operands) => operands.iter().for_each(|it| gather(it, culprits)),
    }
}

fn formula<T>(link: &Link<T>, count: &mut usize) -> String {
    let Link::Join(operator, operands) = link else {
        *count += 1;
        return format!("#{count}");
    };
    let operands = Vec::from_iter(operands.iter().map(|it| formula(it, count)));
    format!("{operator}({})", operands.join(", "))
}
