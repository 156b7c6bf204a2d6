//! A mapping file as it is written.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

pub(super) type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    #[serde(rename = "format")]
    _format: u64,
    #[serde(default)]
    pub(super) types: BTreeMap<Text, Text>,
    #[serde(default)]
    pub(super) code: Code,
    #[serde(default)]
    pub(super) predicate: Vec<Predicate>,
    pub(super) tests: Option<Spanned<Tests>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Code {
    pub(super) r#use: Vec<Text>,
    pub(super) step: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Predicate {
    pub(super) name: Text,
    #[serde(default)]
    pub(super) kind: Kind,
    pub(super) parameters: Text,
    #[serde(default)]
    pub(super) start: bool,
    pub(super) event: Option<Text>,
    pub(super) says: Vec<Text>,
    #[serde(default)]
    pub(super) values: BTreeMap<Text, Text>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    #[default]
    Defines,
    Checks,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Tests {
    pub(super) r#use: Vec<Text>,
    pub(super) types: BTreeMap<Text, Text>,
    pub(super) skip: Option<Text>,
    pub(super) start: Option<Text>,
    pub(super) step: Option<Text>,
    pub(super) read: BTreeMap<Text, Text>,
    pub(super) difference: Vec<Difference>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Difference {
    pub(super) variable: Text,
    pub(super) when: Text,
    pub(super) value: Text,
    pub(super) reason: Text,
}
