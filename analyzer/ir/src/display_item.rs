//! Crates and their items as text, for those who work on the analysis. Every name is in full.

use std::fmt::{self, Display, Formatter};

use crate::{
    Adt, Contract, Crate, Declaration, DeclarationKind, Function, Generics, Impl, Obligation,
    Origin, Predicate, Program, Trait,
};

impl Display for Program {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let order = if self.target.big_endian {
            "big"
        } else {
            "little"
        };
        writeln!(
            f,
            "target: {} bits, {order}-endian",
            self.target.pointer_bits
        )?;
        paragraphs(f, &self.crates)
    }
}

fn paragraphs<T: Display>(f: &mut Formatter<'_>, items: &[T]) -> fmt::Result {
    items.iter().try_for_each(|item| write!(f, "\n{item}"))
}

impl Display for Crate {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "crate {} of {} ({:?})", self.id, self.package, self.role)?;
        writeln!(f, "  overflow checks: {}", self.overflow_checks)?;
        writeln!(f, "  fail-stop: {}", self.fail_stop)?;
        paragraphs(f, &self.adts)?;
        paragraphs(f, &self.traits)?;
        paragraphs(f, &self.impls)?;
        paragraphs(f, &self.declarations)?;
        paragraphs(f, &self.functions)
    }
}

impl Display for Generics {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.parameters.is_empty() {
            writeln!(f, "  for {}", self.parameters.join(", "))?;
        }
        for bound in &self.bounds {
            write!(f, "  where {:#}", bound.required)?;
            for (name, ty) in &bound.fixed {
                write!(f, ", {name} = {ty:#}")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

impl Display for Adt {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let keyword = if self.is_enum { "enum" } else { "struct" };
        writeln!(f, "{keyword} {}", self.name)?;
        for variant in &self.variants {
            match &variant.discriminant {
                Some(constant) => writeln!(f, "  {} = {constant}", variant.name)?,
                None if self.is_enum => writeln!(f, "  {}", variant.name)?,
                None => {}
            }
            for field in &variant.fields {
                let visibility = if field.public { "pub " } else { "" };
                writeln!(f, "    {visibility}{}: {:#}", field.name, field.ty)?;
            }
        }
        Ok(())
    }
}

impl Display for Trait {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "trait {}", self.name)?;
        let mut defaults = self.defaults.iter();
        defaults.try_for_each(|(name, function)| writeln!(f, "  {name} = {function}"))
    }
}

impl Display for Impl {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let origin = if self.derived { "derived " } else { "" };
        writeln!(f, "{origin}impl {:#}", self.implements)?;
        self.generics.fmt(f)?;
        for (name, ty) in &self.types {
            writeln!(f, "  type {name} = {ty:#}")?;
        }
        let mut functions = self.functions.iter();
        functions.try_for_each(|(name, function)| writeln!(f, "  {name} = {function}"))
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{:?} {} ({}) at {}",
            self.kind, self.name, self.path, self.span
        )?;
        self.generics.fmt(f)?;
        if let Some(contract) = &self.contract {
            contract.fmt(f)?;
        }
        match &self.body {
            Ok(body) => body.fmt(f),
            Err(cause) => writeln!(f, "  unsupported: {} at {}", cause.what, cause.span),
        }
    }
}

impl Display for Obligation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{}", self.owner, self.name)
    }
}

impl Display for Predicate {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "    by {:#}", self.callable)?;
        for input in &self.inputs {
            write!(f, "    on {} at {:?}", input.variable, input.moment)?;
            if let Some(snapshot) = &input.snapshot {
                write!(f, " through {snapshot:#}")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

impl Display for Contract {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let variables = self.parameters.iter().map(|parameter| match parameter {
            Some(variable) if variable.output => format!("output {}", variable.name),
            Some(variable) => variable.name.clone(),
            None => "_".to_owned(),
        });
        let variables: Vec<_> = variables.collect();
        writeln!(
            f,
            "  variables ({}) -> {}",
            variables.join(", "),
            self.result.name
        )?;
        for clause in &self.clauses {
            writeln!(
                f,
                "  {:?} {} at {}",
                clause.kind, clause.obligation, clause.span
            )?;
            if clause.origin != Origin::Own {
                writeln!(f, "    inherited, {:?}", clause.origin)?;
            }
            clause.in_place.iter().try_for_each(|it| it.fmt(f))?;
        }
        Ok(())
    }
}

impl Display for Declaration {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (keyword, predicate) = match &self.kind {
            DeclarationKind::Checker(predicate) => ("checker", Some(predicate)),
            DeclarationKind::Extra(predicate) => ("extra checker", Some(predicate)),
            DeclarationKind::Definition(predicate) => ("definition", Some(predicate)),
            DeclarationKind::Prose => ("prose", None),
        };
        writeln!(
            f,
            "{keyword} {} {:?} at {}",
            self.obligation, self.text, self.span
        )?;
        predicate.into_iter().try_for_each(|it| it.fmt(f))
    }
}
