//! What `core` expects of a C library on this target. A bare-metal target needs none of it.
//!
//! It is assembly, because the compiler would turn each loop back into a call of itself.

core::arch::global_asm!(
    ".globl memcpy, memset, memcmp, bcmp, strlen, rust_eh_personality, _Unwind_Resume",
    "memcpy:",
    "    mov rax, rdi",
    "    mov rcx, rdx",
    "    rep movsb",
    "    ret",
    "memset:",
    "    mov r8, rdi",
    "    mov eax, esi",
    "    mov rcx, rdx",
    "    rep stosb",
    "    mov rax, r8",
    "    ret",
    "memcmp:",
    "bcmp:",
    "    mov rcx, rdx",
    "    xor eax, eax",
    "    repe cmpsb",
    "    seta al",
    "    sbb eax, 0",
    "    neg eax",
    "    ret",
    "strlen:",
    "    xor eax, eax",
    "    mov rcx, -1",
    "    repne scasb",
    "    mov rax, -2",
    "    sub rax, rcx",
    "    ret",
    // The precompiled `core` names these two, though nothing here unwinds.
    "rust_eh_personality:",
    "_Unwind_Resume:",
    "    ud2",
);
