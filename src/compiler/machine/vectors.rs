//! The loop for a kernel in lanes.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I8X16, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use cranelift_frontend::FunctionBuilder;

use super::Stretch;
use super::emit::TRUSTED;
use crate::compiler::ir::{Comparison, Slot};
use crate::compiler::lanes::{Lanes, WIDTH};

const UNALIGNED: MemFlagsData = MemFlagsData::new().with_notrap();

/// Runs as many whole vectors as the stretch has, which must be at least one.
pub(super) fn emit(lanes: &[Lanes], code: &mut FunctionBuilder, slots: Value, stretch: Value) {
    let [first, end] = [offset_of!(Stretch, turn), offset_of!(Stretch, end)]
        .map(|offset| code.ins().load(I64, TRUSTED, stretch, offset as i32));
    let [body, finish] = [(); 2].map(|()| code.create_block());
    let (turn, last) =
        (code.append_block_param(body, I64), code.ins().iadd_imm_s(end, -(WIDTH as i64)));
    code.ins().jump(body, &[first.into()]);
    code.switch_to_block(body);

    let address = |code: &mut FunctionBuilder, slot: Slot| {
        let rows = code.ins().load(I64, super::emit::FIXED, slots, 8 * slot.0 as i32);
        code.ins().iadd(rows, turn)
    };
    let mut vectors: Vec<Value> = Vec::new();
    for &operation in lanes {
        let vector = match operation {
            Lanes::Load(slot, offset) => {
                let address = address(code, slot);
                code.ins().load(I8X16, UNALIGNED, address, offset)
            }
            Lanes::Constant(byte) => {
                let byte = code.ins().iconst(I8, i64::from(byte));
                code.ins().splat(I8X16, byte)
            }
            Lanes::Add(a, b) => code.ins().iadd(vectors[a], vectors[b]),
            Lanes::Compare(comparison, a, b) => {
                let condition = match comparison {
                    Comparison::Equal => IntCC::Equal,
                    Comparison::Less => IntCC::UnsignedLessThan,
                    Comparison::LessOrEqual => IntCC::UnsignedLessThanOrEqual,
                };
                code.ins().icmp(condition, vectors[a], vectors[b])
            }
            Lanes::Select(mask, a, b) => {
                code.ins().bitselect(vectors[mask], vectors[a], vectors[b])
            }
            Lanes::Store(slot, a) => {
                let address = address(code, slot);
                code.ins().store(UNALIGNED, vectors[a], address, 0);
                vectors[a]
            }
        };
        vectors.push(vector);
    }

    let next = code.ins().iadd_imm_s(turn, WIDTH as i64);
    let goes_on = code.ins().icmp(IntCC::UnsignedLessThanOrEqual, next, last);
    code.ins().brif(goes_on, body, &[next.into()], finish, &[]);
    code.switch_to_block(finish);
    code.ins().store(TRUSTED, next, stretch, offset_of!(Stretch, turn) as i32);
}
