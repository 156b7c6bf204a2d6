//! The real `tokeneer` binary, with its files on a real disk.

mod commands;
mod halts;
mod kills;
mod restarts;
mod rig;
mod stops;
mod syncs;
mod torn;
