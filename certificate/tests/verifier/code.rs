//! Machine code that leaves its bounds, each beside a twin that keeps to them.

use orhalt_certificate::circuit::{Bit, Circuit};
use orhalt_certificate::image::{Image, Segment};
use orhalt_certificate::x86;

/// Why a function on two blocks of 16 bytes is refused, or the first fault that it may have.
fn complaint(hexadecimal: &str) -> Option<String> {
    let bytes = hexadecimal.split_whitespace();
    let bytes = Vec::from_iter(bytes.map(|it| u8::from_str_radix(it, 16).unwrap()));
    let code = Segment {
        address: 0,
        bytes: &bytes,
        is_code: true,
        is_writable: false,
    };
    let (segments, mut circuit) = (vec![code], Circuit::default());
    let (state, inputs) = (circuit.inputs(128), circuit.inputs(128));
    match x86::call(&mut circuit, &Image { segments, entry: 0 }, state, &inputs) {
        Ok((_, faults)) => (faults.into_iter().find(|it| it.1 != Bit::FALSE)).map(|it| it.0),
        Err(why) => Some(why),
    }
}

#[test]
fn each_breach_is_found_and_its_twin_is_not() {
    #[rustfmt::skip]
    let cases = [
        // mov [rdi + 12], eax
        ("89 47 0c c3", "89 47 0d c3", "goes outside its memory"),
        ("89 47 00 c3", "89 47 ff c3", "goes outside its memory"),
        // mov eax, [rsi + 12]
        ("8b 46 0c c3", "8b 46 0d c3", "goes outside its memory"),
        ("8b 06 c3", "89 06 c3", "writes outside its state and its stack"),
        ("8b 07 c3", "8b 00 c3", "an address that is not in its state"),
        // The address is cut to 32 bits.
        ("48 89 f8 8b 00 c3", "89 f8 8b 00 c3", "an address that is not in its state"),
        // An index of 4 bits, and one of 5.
        ("8b 06 83 e0 0f 88 04 07 c3", "8b 06 83 e0 1f 88 04 07 c3", "goes outside its memory"),
        // mov [rsp - 8], rax
        ("48 89 44 24 f8 c3", "48 89 44 24 f9 c3", "in its own frame"),
        ("88 44 24 80 c3", "88 84 24 7f ff ff ff c3", "in its own frame"),
        // sub rsp, 1024; add rsp, 1024
        ("48 81 ec 00 04 00 00 48 81 c4 00 04 00 00 c3", "48 81 ec 08 04 00 00 48 81 c4 08 04 00 00 c3", "1,024 bytes"),
        // push rbx; xor ebx, ebx; pop rbx
        ("53 31 db 5b c3", "53 31 db 58 c3", "callee-saved register"),
        ("50 58 c3", "50 c3", "callee-saved register"),
        ("41 b3 00 c3", "41 b7 00 c3", "callee-saved register"),
        // Its own code, by rip.
        ("8a 05 00 00 00 00 c3", "88 05 00 00 00 00 c3", "writes outside its state and its stack"),
        // movaps [rsp - 24], xmm0
        ("0f 29 44 24 e8 c3", "0f 29 44 24 e0 c3", "misaligned"),
        // test eax, eax; je
        ("85 c0 74 00 c3", "85 c0 74 fc c3", "loops"),
        ("85 c0 74 01 c3 c3", "85 c0 74 01 c3 0f 0b", "traps, or calls"),
        ("eb 00 c3", "eb 01 c3", "outside its code"),
        ("90 c3", "90", "outside its code"),
        ("eb 00 c3", "eb fe", "never returns"),
        ("90 c3", "0f 05 c3", "`syscall` at 0x0, which is not an instruction that the verifier knows"),
        ("90 c3", "ff e0", "`jmp` at 0x0, which is not"),
        ("c3", "c2 08 00", "`ret` at 0x0, which is not"),
        ("f7 e1 c3", "f7 f1 c3", "`div` at 0x0, which is not"),
        ("8b 07 c3", "64 8b 07 c3", "prefix that is not allowed"),
        // Intel and AMD read these differently.
        ("66 8b 47 0e c3", "66 63 47 0e c3", "`movsxd` at 0x0, which is not"),
        ("e9 00 00 00 00 c3", "66 e9 00 00 00 00 c3", "no instruction that the verifier knows"),
    ];
    for (twin, breach, cause) in cases {
        assert_eq!(complaint(twin), None, "{twin}");
        let found = complaint(breach).unwrap_or_default();
        assert!(found.contains(cause), "{breach}: {found}");
    }
}

#[test]
fn too_much_code_is_refused() {
    assert_eq!(complaint(&("90 ".repeat(9_999) + "c3")), None);
    let long = complaint(&("90 ".repeat(10_000) + "c3")).unwrap();
    assert!(long.contains("limit of 10,000 instructions"));
    let products = complaint(&("48 f7 e2 ".repeat(5_000) + "c3")).unwrap();
    assert!(products.contains("more code than can be checked"));
}
