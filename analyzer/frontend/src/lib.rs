//! Reads cargo workspaces into the IR of cargo-obligations.
