//! The buffer's step function, written by hand. It also stores the items, which the machine leaves out.

#![no_std]

const SLOTS: u32 = 10;
const PUSH: u8 = 1;
const POP: u8 = 2;

#[repr(C)]
pub struct State {
    read: u32,
    write: u32,
    count: u32,
    accepted: bool,
    mode: u8,
    items: [u8; SLOTS as usize],
}

#[repr(C)]
pub struct Inputs {
    event: u8,
    item: u8,
}

fn next(index: u32) -> u32 {
    if index == SLOTS - 1 { 0 } else { index + 1 }
}

#[unsafe(no_mangle)]
pub extern "C" fn buffer_step(state: &mut State, inputs: &Inputs) {
    state.accepted = inputs.event == PUSH && state.count != SLOTS;
    if state.accepted {
        state.items[state.write as usize] = inputs.item;
        state.write = next(state.write);
        state.count += 1;
    } else if inputs.event == POP && state.count != 0 {
        state.read = next(state.read);
        state.count -= 1;
    }
}

/// The certificate shows that this is never called.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
