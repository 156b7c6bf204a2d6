//! The real controller and real signatures, with the devices and the files in memory.

mod authorisation;
mod config;
mod documents;
mod faults;
mod log;
mod random;
mod rig;
