//! Runtime assurance: a program meets its requirements or halts.
