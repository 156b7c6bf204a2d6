//! The attribute macros of orhalt.
