//! The loop over the cells, and the control flow inside it.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{
    Block, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind, Value,
};
use cranelift_frontend::{FunctionBuilder, Variable};
use rustc_hash::FxHashMap;

use super::Stretch;
use super::operations::machine_type;
use super::runtime::{self, Row};
use crate::compiler::ir::{self, CELL, Form, Kernel, Label, Operand, Slot, Step, Walk};

pub(super) const TRUSTED: MemFlagsData = MemFlagsData::trusted();

/// For a load that gives the same all through a call, and so may move out of the loop.
pub(super) const FIXED: MemFlagsData = TRUSTED.with_readonly().with_can_move();

pub(super) struct Emitter<'a, 'b> {
    pub kernel: &'a Kernel,
    pub code: &'a mut FunctionBuilder<'b>,
    pub last_row: Value,
    pub turn: Variable,
    slots: Value,
    stretch: Value,
    variables: FxHashMap<ir::Variable, Variable>,
    ends: FxHashMap<Label, Block>,
    finish: Block,
}

pub(super) fn cells(
    kernel: &Kernel,
    has_rows: bool,
    code: &mut FunctionBuilder,
    slots: Value,
    stretch: Value,
) {
    let [head, body, finish] = [(); 3].map(|()| code.create_block());
    let fields = [
        offset_of!(Stretch, turn),
        offset_of!(Stretch, end),
        offset_of!(Stretch, last_row),
        offset_of!(Stretch, rows),
    ];
    let [first, end, last_row, rows] =
        fields.map(|offset| code.ins().load(I64, TRUSTED, stretch, offset as i32));
    let turn = code.declare_var(I64);
    code.def_var(turn, first);
    let (variables, ends) = (FxHashMap::default(), FxHashMap::default());
    let mut this =
        Emitter { kernel, code, last_row, turn, slots, stretch, variables, ends, finish };
    for &(variable, slot) in &kernel.carried {
        let start = this.code.ins().load(I64, TRUSTED, slots, 8 * slot.0 as i32);
        this.set(variable, start, Form::Boxed);
    }

    this.go_to(head);
    let now = this.code.use_var(turn);
    let goes_on = this.code.ins().icmp(IntCC::UnsignedLessThan, now, end);
    this.code.ins().brif(goes_on, body, &[], finish, &[]);
    this.code.switch_to_block(body);
    let row = if has_rows {
        let address = this.element(rows, now, 4);
        this.code.ins().uload32(TRUSTED, address, 0)
    } else {
        now
    };
    this.set(CELL, row, Form::Row);
    this.steps(&kernel.steps);
    let next = this.code.ins().iadd_imm_s(now, 1);
    this.code.def_var(turn, next);
    this.code.ins().jump(head, &[]);

    this.code.switch_to_block(finish);
    for &(variable, slot) in &kernel.carried {
        let last = this.get(variable.into(), Form::Boxed);
        this.code.ins().store(TRUSTED, last, slots, 8 * slot.0 as i32);
    }
    let reached = this.code.use_var(turn);
    this.code.ins().store(TRUSTED, reached, stretch, offset_of!(Stretch, turn) as i32);
}

impl Emitter<'_, '_> {
    pub fn variable(&mut self, variable: ir::Variable) -> Variable {
        let form = self.kernel.form(variable.into());
        *self.variables.entry(variable).or_insert_with(|| self.code.declare_var(machine_type(form)))
    }

    pub fn slot(&mut self, slot: Slot, form: Form) -> Value {
        self.code.ins().load(machine_type(form), FIXED, self.slots, 8 * slot.0 as i32)
    }

    /// The address of an item of an array.
    pub fn element(&mut self, array: Value, index: Value, size: u32) -> Value {
        let offset = self.code.ins().ishl_imm_u(index, i64::from(size.ilog2()));
        self.code.ins().iadd(array, offset)
    }

    fn go_to(&mut self, block: Block) {
        self.code.ins().jump(block, &[]);
        self.code.switch_to_block(block);
    }

    /// Jumps away. Whatever is emitted next is never reached.
    fn leave(&mut self, block: Block) {
        self.code.ins().jump(block, &[]);
        let unreached = self.code.create_block();
        self.code.switch_to_block(unreached);
    }

    fn steps(&mut self, steps: &[Step]) {
        steps.iter().for_each(|step| self.step(step));
    }

    fn step(&mut self, step: &Step) {
        match step {
            Step::Let(variable, operation) => self.assign(*variable, operation),
            Step::Store(array, cell, value) => self.store(*array, *cell, *value),
            Step::If(condition, then, otherwise) => {
                let [yes, no, after] = [(); 3].map(|()| self.code.create_block());
                let condition = self.get(*condition, Form::Boolean);
                self.code.ins().brif(condition, yes, &[], no, &[]);
                for (block, steps) in [(yes, then), (no, otherwise)] {
                    if matches!(steps.last(), Some(Step::Exit(_))) {
                        self.code.set_cold_block(block);
                    }
                    self.code.switch_to_block(block);
                    self.steps(steps);
                    self.code.ins().jump(after, &[]);
                }
                self.code.switch_to_block(after);
            }
            Step::Block(label, body) => {
                let end = self.code.create_block();
                self.ends.insert(*label, end);
                self.steps(body);
                self.go_to(end);
            }
            Step::Break(label) => self.leave(self.ends[label]),
            Step::Loop(body) => {
                let head = self.code.create_block();
                self.go_to(head);
                self.steps(body);
                self.leave(head);
            }
            Step::Neighbors(walk, body) => self.walk(walk, body),
            Step::Exit(number) => {
                let number = self.code.ins().iconst(I64, *number as i64);
                self.code.ins().store(
                    TRUSTED,
                    number,
                    self.stretch,
                    offset_of!(Stretch, exit) as i32,
                );
                self.leave(self.finish);
            }
        }
    }

    /// The fields of a cell's [`Row`], in their order.
    pub fn row(&mut self, links: Slot, cell: Operand) -> [Value; 4] {
        let room = StackSlotData::new(StackSlotKind::ExplicitSlot, size_of::<Row>() as u32, 3);
        let room = self.code.create_sized_stack_slot(room);
        let row = self.code.ins().stack_addr(I64, room, 0);
        let arguments = [self.slot(links, Form::Boxed), self.get(cell, Form::Row), row];
        self.call(runtime::find_row as *const () as usize, &arguments, None);
        let fields = [
            offset_of!(Row, offsets),
            offset_of!(Row, count),
            offset_of!(Row, base),
            offset_of!(Row, start),
        ];
        fields.map(|offset| self.code.ins().load(I64, TRUSTED, row, offset as i32))
    }

    fn walk(&mut self, walk: &Walk, steps: &[Step]) {
        let [offsets, count, base, start] = self.row(walk.links, walk.centre);
        let [head, body, after] = [(); 3].map(|()| self.code.create_block());
        let (counter, zero) = (self.code.declare_var(I64), self.code.ins().iconst(I64, 0));
        self.code.def_var(counter, zero);
        self.go_to(head);
        let at = self.code.use_var(counter);
        let goes_on = self.code.ins().icmp(IntCC::UnsignedLessThan, at, count);
        self.code.ins().brif(goes_on, body, &[], after, &[]);

        self.code.switch_to_block(body);
        let address = self.element(offsets, at, 4);
        let (offset, base) =
            (self.code.ins().load(I32, TRUSTED, address, 0), self.code.ins().ireduce(I32, base));
        let row = self.code.ins().iadd(base, offset);
        let row = self.code.ins().uextend(I64, row);
        let row = self.code.ins().umin(row, self.last_row);
        self.set(walk.neighbor, row, Form::Row);
        if let Some((weights, variable)) = walk.weight {
            let (weights, link) =
                (self.slot(weights, Form::Boxed), self.code.ins().iadd(start, at));
            let address = self.element(weights, link, 8);
            let weight = self.code.ins().load(F64, TRUSTED, address, 0);
            self.set(variable, weight, Form::Number);
        }
        self.steps(steps);
        let next = self.code.ins().iadd_imm_s(at, 1);
        self.code.def_var(counter, next);
        self.code.ins().jump(head, &[]);
        self.code.switch_to_block(after);
    }
}
