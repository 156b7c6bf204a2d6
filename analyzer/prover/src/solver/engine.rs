//! The only calls into Z3.

use std::ffi::{CStr, CString};

use super::protocol::{Reply, Request};

/// Z3 4.8 refuses the standard option when it is a library, but takes its own name for it. The two
/// are equally long, so that positions in error messages stay right.
const STANDARD_CORES: &str = "(set-option :produce-unsat-cores true)";
const NATIVE_CORES: &str = "(set-option :unsat_core          true)";

/// Tells the answers of this Z3 from those of any other solver.
pub fn identity() -> String {
    format!("the linked Z3 {}", z3::full_version())
}

/// A Z3 that has run no script.
pub struct Engine {
    context: z3::Context,
}

impl Engine {
    pub fn new() -> Self {
        let engine = Self {
            context: z3::Context::thread_local(),
        };
        // The first command builds the interpreter, which costs more than most scripts do.
        engine.evaluate(c"(echo \"\")");
        engine
    }

    /// Runs a script. Options are global to the process, so it must not run another.
    pub fn answer(&self, request: &Request) -> Reply {
        let limit = request.memory_limit_megabytes.to_string();
        z3::set_global_param("memory_max_size", &limit);
        // In Z3 4.8 the newer arithmetic solver can search without end, and without counting.
        if z3::full_version().contains("4.8.") {
            z3::set_global_param("smt.arith.solver", "2");
        }
        let Ok(script) = CString::new(request.script.replace(STANDARD_CORES, NATIVE_CORES)) else {
            return Reply::Crashed("the script holds a NUL".to_owned());
        };
        let answer = self.evaluate(&script);
        if self.has_run_out_of_memory(&answer) {
            return Reply::OutOfMemory;
        }
        Reply::Answer(answer)
    }

    /// Z3 catches its own exception in several places. Some print an error; others answer `unknown`
    /// and go on, in a state that deserves no trust.
    fn has_run_out_of_memory(&self, answer: &str) -> bool {
        let says_so = |line: &str| line.contains("out of memory") || line.contains("memout");
        answer
            .lines()
            .any(|line| line.starts_with("(error") && says_so(line))
            || answer.lines().any(|line| line == "unknown")
                && says_so(&self.evaluate(c"(get-info :reason-unknown)"))
    }

    fn evaluate(&self, script: &CStr) -> String {
        // SAFETY: the context is alive and has no error handler, so the call returns. Its result is
        // null or a C string that lasts until the next call, and is copied here.
        unsafe {
            let text =
                z3_sys::Z3_eval_smtlib2_string(self.context.get_z3_context(), script.as_ptr());
            if text.is_null() {
                return "(error \"Z3 returned nothing\")\n".to_owned();
            }
            CStr::from_ptr(text).to_string_lossy().into_owned()
        }
    }
}
