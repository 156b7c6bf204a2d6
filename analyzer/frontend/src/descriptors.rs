//! Contracts and declarations, from the descriptors that the macros leave in a function.
//!
//! They are read from THIR, so they do not depend on whether the body's MIR can be read.

use orhalt_ir::{
    Clause, ClauseKind, Contract, Declaration, DeclarationKind, Input, Moment, Name, Obligation,
    Origin, Predicate, Secrecy, Span, Type, Variable,
};

use crate::printed::Reader;
use crate::thir::{Literal, Marker};

/// What the annotations of one function say.
#[derive(Debug, Default)]
pub(crate) struct Annotations {
    pub contract: Option<Contract>,
    pub declarations: Vec<Declaration>,
}

impl Marker {
    fn text(&self, position: usize) -> Option<String> {
        match self.arguments.get(position)? {
            (Literal::Text(text), _) => Some(text.clone()),
            _ => None,
        }
    }

    fn number(&self, position: usize) -> Option<u32> {
        match self.arguments.get(position)? {
            (Literal::Number(number), _) => (*number).try_into().ok(),
            _ => None,
        }
    }

    fn span(&self) -> Option<Span> {
        self.arguments.first()?.1.clone()
    }

    fn obligation(&self, reader: &Reader<'_>) -> Option<Obligation> {
        let owner = match self.text(1)?.as_str() {
            "" => &reader.names.crate_id,
            dependency => reader.names.foreign.dependencies.get(dependency)?,
        };
        Some(Obligation {
            owner: Name::new(owner.as_str()),
            name: self.text(2)?,
        })
    }

    /// The function or closure that it is given, whose type is its last generic argument.
    fn callable(&self, reader: &Reader<'_>) -> Option<Type> {
        Some(match reader.thir_type(self.types.last()?) {
            Type::Function(path) if matches!(*path, orhalt_ir::Path::Unknown(_)) => {
                Type::Unknown(path.to_string().into())
            }
            ty @ (Type::Function(_) | Type::Closure(..)) => ty,
            other => Type::Unknown(other.to_string().into()),
        })
    }
}

impl Annotations {
    /// `own` is the annotated function as a predicate without inputs. Fails on an unknown descriptor.
    pub fn read(markers: &[&Marker], own: &Predicate, reader: &Reader<'_>) -> Option<Self> {
        let mut annotations = Self::default();
        for marker in markers {
            annotations.add(marker, own, reader)?;
        }
        Some(annotations)
    }

    fn last_clause(&mut self) -> Option<&mut Clause> {
        self.contract.as_mut()?.clauses.last_mut()
    }

    /// The predicate that was described last. Declarations come after the contract.
    fn last_predicate(&mut self) -> Option<&mut Predicate> {
        if self.declarations.is_empty() {
            return self.last_clause()?.in_place.as_mut();
        }
        match &mut self.declarations.last_mut()?.kind {
            DeclarationKind::Checker(predicate)
            | DeclarationKind::Extra(predicate)
            | DeclarationKind::Definition(predicate) => Some(predicate),
            DeclarationKind::Prose => None,
        }
    }

    fn add(&mut self, marker: &Marker, own: &Predicate, reader: &Reader<'_>) -> Option<()> {
        match marker.name.as_str() {
            "described" | "end" => {}
            "asynchronous" => self.contract.as_mut()?.halts_on_cancel = marker.number(0)? != 0,
            "contract" if self.contract.is_none() => {
                self.contract = Some(Contract {
                    parameters: Vec::new(),
                    result: Variable {
                        name: marker.text(0)?,
                        output: false,
                        is_reference: marker.number(1)? != 0,
                    },
                    clauses: Vec::new(),
                    halts_on_cancel: false,
                    is_abstract: false,
                    inherited: None,
                });
            }
            "parameter" => {
                let (name, output) = (marker.text(0)?, marker.number(1)? != 0);
                let is_reference = marker.number(2)? != 0;
                let variable = (!name.is_empty()).then_some(Variable {
                    name,
                    output,
                    is_reference,
                });
                self.contract.as_mut()?.parameters.push(variable);
            }
            "requires" => self.add_clause(ClauseKind::Requires, marker, reader)?,
            "satisfies" => self.add_clause(ClauseKind::Satisfies, marker, reader)?,
            "secrecy" => {
                self.last_clause()?.secrecy = Some(Secrecy {
                    parameters: Vec::new(),
                    is_result_secret: marker.number(0)? != 0,
                    ignores_panics: marker.number(1)? != 0,
                    ignores_termination: marker.number(2)? != 0,
                });
            }
            "secret" => {
                let secrecy = self.last_clause()?.secrecy.as_mut()?;
                secrecy.parameters.push(marker.number(0)? as usize);
            }
            "site" => {
                let clauses = &mut self.contract.as_mut()?.clauses;
                clauses.get_mut(marker.number(0)? as usize)?.site = marker.text(1)?;
            }
            "in_place" | "in_place_function" => {
                self.last_clause()?.in_place = Some(Predicate {
                    callable: marker.callable(reader)?,
                    inputs: Vec::new(),
                    span: marker.span()?,
                });
            }
            "checks" => self.declare(DeclarationKind::Checker(own.clone()), marker, reader)?,
            "extra" => self.declare(DeclarationKind::Extra(own.clone()), marker, reader)?,
            "defines" => self.declare(DeclarationKind::Definition(own.clone()), marker, reader)?,
            "prose" => self.declare(DeclarationKind::Prose, marker, reader)?,
            "input" => self.last_predicate()?.inputs.push(Input {
                variable: marker.text(0)?,
                moment: match marker.number(1)? {
                    0 => Moment::Entry,
                    _ => Moment::Exit,
                },
                snapshot: None,
            }),
            "snapshot" | "snapshot_of" => {
                let input = self.last_predicate()?.inputs.last_mut()?;
                input.snapshot = Some(marker.callable(reader)?);
            }
            _ => return None,
        }
        Some(())
    }

    fn add_clause(&mut self, kind: ClauseKind, marker: &Marker, reader: &Reader<'_>) -> Option<()> {
        self.contract.as_mut()?.clauses.push(Clause {
            kind,
            obligation: marker.obligation(reader)?,
            written: marker.text(0)?,
            span: marker.span()?,
            attribute_line: marker.number(3)?,
            in_place: None,
            site: String::new(),
            origin: Origin::Own,
            is_signed: false,
            writer: None,
            secrecy: None,
        });
        Some(())
    }

    fn declare(
        &mut self,
        kind: DeclarationKind,
        marker: &Marker,
        reader: &Reader<'_>,
    ) -> Option<()> {
        self.declarations.push(Declaration {
            obligation: marker.obligation(reader)?,
            text: marker.text(3)?,
            span: marker.span()?,
            kind,
        });
        Some(())
    }
}
