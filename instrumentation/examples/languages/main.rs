//! A VM in Rust that counts its calls, its opcodes and their pairs.
use std::os::raw::{c_char, c_int, c_uint, c_void};

#[repr(C)]
#[derive(Clone, Copy)]
struct Counter(u32);

/// `vmpulse_opcode_cursor`. Its pointers keep it from being sent to another thread.
#[repr(C)]
struct Cursor([*mut c_void; 3]);

#[link(name = "vmpulse")]
extern "C" {
    fn vmpulse_init(name: *const c_char) -> c_int;
    fn vmpulse_interface_calls_total() -> Counter;
    fn vmpulse_add(counter: Counter, amount: u64);
    fn vmpulse_opcode_jump_table(mnemonics: *const *const c_char, count: usize) -> *mut c_void;
    fn vmpulse_opcode_cursor_get(table: *mut c_void) -> Cursor;
    fn vmpulse_count_opcode(cursor: &mut Cursor, opcode: c_uint);
    fn vmpulse_count_jump(cursor: &mut Cursor);
}

fn main() {
    let mnemonics = ["call\0", "loop\0"].map(|name| name.as_ptr().cast());
    // SAFETY: the strings end in a zero, and the library copies them.
    unsafe {
        vmpulse_init("rust-vm\0".as_ptr().cast());
        let calls = vmpulse_interface_calls_total();
        let table = vmpulse_opcode_jump_table(mnemonics.as_ptr(), mnemonics.len());
        let mut cursor = vmpulse_opcode_cursor_get(table);
        for _ in 0..20_000 {
            vmpulse_count_opcode(&mut cursor, 0);
            vmpulse_add(calls, 1);
            vmpulse_count_opcode(&mut cursor, 1);
            vmpulse_count_jump(&mut cursor);
        }
    }
}
