//! Tells `cargo obligations` of the annotations that matter to a program as a whole.
//!
//! The command reads only the workspace's crates, but any crate can hold an `extra` checker. So its
//! compiler wrapper names a file in `ORHALT_NOTES`, and each note is a line there. The front end's
//! `notes` module reads them.

use std::io::Write;
use std::{env, fs};

use syn::{Error, Result, Signature};

use crate::contract::Contract;
use crate::externs::own_name;
use crate::name::Name;
use crate::syntax::{Declaration, Role};

pub fn write(
    signature: &Signature,
    contract: Option<&Contract>,
    declarations: &[Declaration],
) -> Result<()> {
    let Some(file) = env::var_os("ORHALT_NOTES") else {
        return Ok(());
    };
    let extras = declarations.iter().filter(|it| it.role == Role::Extra);
    let constant = contract.filter(|_| signature.constness.is_some());
    let owed = constant.into_iter().flat_map(|it| &it.clauses);
    let notes = (extras.map(|it| ("extra", &it.name))).chain(owed.map(|it| ("const", &it.name)));
    for (kind, name) in notes.filter(|(_, name)| !name.is_built_in()) {
        let line = line(kind, name, signature)?;
        let notes = fs::File::options().append(true).open(&file);
        (notes.and_then(|mut it| it.write_all(line.as_bytes()))).map_err(|error| {
            let message = format!("cannot write to the file that ORHALT_NOTES names: {error}");
            Error::new(name.literal.span(), message)
        })?;
    }
    Ok(())
}

fn line(kind: &str, name: &Name, signature: &Signature) -> Result<String> {
    let owner = match &name.owner {
        Some(owner) => own_name(&owner.to_string()).to_owned(),
        None => env::var("CARGO_CRATE_NAME").unwrap_or_default(),
    };
    let place = name.literal.span().unwrap();
    let local = place.local_file().map(|it| it.display().to_string());
    let fields = [
        kind.to_owned(),
        name.key()?.to_string(),
        owner,
        name.unqualified.clone(),
        signature.ident.to_string(),
        place.line().to_string(),
        place.column().to_string(),
        place.end().line().to_string(),
        place.end().column().to_string(),
        local.unwrap_or_else(|| place.file()).replace('\n', " "),
    ];
    Ok(fields.join("\t") + "\n")
}
