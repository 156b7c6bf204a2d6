//! The entry point and two system calls.

use core::arch::{asm, naked_asm};
use core::ffi::{CStr, c_char};
use core::fmt;

const WRITE: isize = 1;
const EXIT_GROUP: isize = 231;

/// The kernel leaves the number of arguments on the stack, and then a pointer to each.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn _start() -> ! {
    naked_asm!("mov rdi, [rsp]", "lea rsi, [rsp + 8]", "call {}", sym start)
}

unsafe extern "C" fn start(count: usize, arguments: *const *const c_char) -> ! {
    let argument = match count {
        0 | 1 => c"",
        // SAFETY: there are `count` pointers, each to a C string.
        _ => unsafe { CStr::from_ptr(*arguments.add(1)) },
    };
    exit(crate::run(argument.to_bytes()))
}

pub fn exit(status: u8) -> ! {
    // SAFETY: the call does not return.
    unsafe {
        asm!("syscall", in("rax") EXIT_GROUP, in("rdi") usize::from(status), options(noreturn))
    }
}

pub struct StandardError;

impl fmt::Write for StandardError {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut bytes = text.as_bytes();
        while !bytes.is_empty() {
            let written: isize;
            // SAFETY: the call reads the slice, and changes only the registers named here.
            unsafe {
                asm!(
                    "syscall",
                    inout("rax") WRITE => written,
                    in("rdi") 2_usize,
                    in("rsi") bytes.as_ptr(),
                    in("rdx") bytes.len(),
                    out("rcx") _,
                    out("r11") _,
                );
            }
            bytes = &bytes[usize::try_from(written).map_err(|_| fmt::Error)?..];
        }
        Ok(())
    }
}
