//! The instructions for each operation, and for changing a value's form.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{AbiParam, InstBuilder, MemFlagsData, Signature, Type, Value};

use super::emit::{Emitter, TRUSTED};
use crate::compiler::ir::{
    Arithmetic, Array, BOXED_CELL, CELL, CType, Comparison, Form, Native, Operand, Operation,
    Unary, Variable,
};
use crate::engine::column::{self, Kinds, Layout};

const CODED: i64 = column::Value::CODED as i64;
const FALSE: i64 = column::Value::FALSE.bits() as i64;
const TRUE: i64 = column::Value::TRUE.bits() as i64;

pub(super) fn machine_type(form: Form) -> Type {
    match form {
        Form::Number => F64,
        Form::Boolean => I8,
        Form::Row | Form::Boxed => I64,
    }
}

impl Emitter<'_, '_> {
    fn convert(&mut self, value: Value, from: Form, to: Form) -> Value {
        if from == to {
            return value;
        }
        let code = &mut self.code;
        let boxed = match from {
            Form::Number => code.ins().bitcast(I64, MemFlagsData::new(), value),
            Form::Boolean => {
                let bit = code.ins().uextend(I64, value);
                code.ins().iadd_imm_s(bit, FALSE)
            }
            Form::Row => code.ins().bor_imm_s(value, BOXED_CELL as i64),
            Form::Boxed => value,
        };
        match to {
            Form::Number => code.ins().bitcast(F64, MemFlagsData::new(), boxed),
            Form::Boolean => code.ins().icmp_imm_s(IntCC::Equal, boxed, TRUE),
            Form::Row => {
                let row = code.ins().band_imm_u(boxed, u32::MAX as i64);
                code.ins().umin(row, self.last_row)
            }
            Form::Boxed => boxed,
        }
    }

    pub(super) fn get(&mut self, operand: Operand, form: Form) -> Value {
        let (value, given) = match operand {
            Operand::Constant(value) => match form {
                Form::Number => return self.code.ins().f64const(f64::from_bits(value.bits())),
                Form::Boolean => {
                    return self.code.ins().iconst(I8, i64::from(value == column::Value::TRUE));
                }
                _ => (self.code.ins().iconst(I64, value.bits() as i64), Form::Boxed),
            },
            Operand::Input(slot, given) => (self.slot(slot, given), given),
            Operand::Variable(variable) => {
                let variable = self.variable(variable);
                (self.code.use_var(variable), self.kernel.form(operand))
            }
        };
        self.convert(value, given, form)
    }

    pub(super) fn set(&mut self, variable: Variable, value: Value, form: Form) {
        let value = self.convert(value, form, self.kernel.form(variable.into()));
        let variable = self.variable(variable);
        self.code.def_var(variable, value);
    }

    pub(super) fn assign(&mut self, variable: Variable, operation: &Operation) {
        let wanted = self.kernel.form(variable.into());
        let (value, form) = match *operation {
            Operation::Copy(a) => (self.get(a, wanted), wanted),
            Operation::Select(condition, a, b) => {
                // x86 chooses between two floating-point registers by a branch.
                let form = if wanted == Form::Number { Form::Boxed } else { wanted };
                let (condition, a, b) =
                    (self.get(condition, Form::Boolean), self.get(a, form), self.get(b, form));
                (self.code.ins().select(condition, a, b), form)
            }
            Operation::Arithmetic(operator, a, b) => {
                (self.arithmetic(operator, a, b), Form::Number)
            }
            Operation::Unary(operator, a) => (self.unary(operator, a), Form::Number),
            Operation::Compare(comparison, a, b) => {
                let (a, b) = (self.get(a, Form::Number), self.get(b, Form::Number));
                let condition = match comparison {
                    Comparison::Equal => FloatCC::Equal,
                    Comparison::Less => FloatCC::LessThan,
                    Comparison::LessOrEqual => FloatCC::LessThanOrEqual,
                };
                (self.code.ins().fcmp(condition, a, b), Form::Boolean)
            }
            Operation::Same(a, b) => {
                let (a, b) = (self.get(a, Form::Boxed), self.get(b, Form::Boxed));
                (self.code.ins().icmp(IntCC::Equal, a, b), Form::Boolean)
            }
            Operation::Is(a, kinds) => (self.is(a, kinds), Form::Boolean),
            Operation::Not(a) => {
                let a = self.get(a, Form::Boolean);
                (self.code.ins().bxor_imm_u(a, 1), Form::Boolean)
            }
            Operation::Load(array, cell) => self.load(array, cell, wanted),
            Operation::Call(ref native, ref arguments) => self.native(native, arguments),
            Operation::Count(links, cell) => {
                let [_, count, ..] = self.row(links, cell);
                (self.code.ins().fcvt_from_sint(F64, count), Form::Number)
            }
            Operation::Beside(offset) => {
                let row = self.get(CELL.into(), Form::Row);
                (self.code.ins().iadd_imm_s(row, i64::from(offset)), Form::Row)
            }
            Operation::Turn => {
                let turn = self.code.use_var(self.turn);
                (self.counted_from_one(turn), Form::Number)
            }
            Operation::Position(cell) => {
                let row = self.get(cell, Form::Row);
                (self.counted_from_one(row), Form::Number)
            }
            Operation::CellAt(position) => {
                let position = self.get(position, Form::Number);
                let position = self.code.ins().fcvt_to_sint_sat(I64, position);
                let row = self.code.ins().iadd_imm_s(position, -1);
                (self.code.ins().umin(row, self.last_row), Form::Row)
            }
        };
        self.set(variable, value, form);
    }

    fn counted_from_one(&mut self, index: Value) -> Value {
        let position = self.code.ins().iadd_imm_s(index, 1);
        self.code.ins().fcvt_from_sint(F64, position)
    }

    fn arithmetic(&mut self, operator: Arithmetic, a: Operand, b: Operand) -> Value {
        let (a, b) = (self.get(a, Form::Number), self.get(b, Form::Number));
        match operator {
            Arithmetic::Add => self.code.ins().fadd(a, b),
            Arithmetic::Subtract => self.code.ins().fsub(a, b),
            Arithmetic::Multiply => self.code.ins().fmul(a, b),
            Arithmetic::Divide => self.code.ins().fdiv(a, b),
        }
    }

    fn unary(&mut self, operator: Unary, a: Operand) -> Value {
        let a = self.get(a, Form::Number);
        match operator {
            Unary::Negate => self.code.ins().fneg(a),
            Unary::Floor => self.code.ins().floor(a),
            Unary::Ceil => self.code.ins().ceil(a),
            Unary::Abs => self.code.ins().fabs(a),
            Unary::Sqrt => self.code.ins().sqrt(a),
        }
    }

    /// As boxed bits, the kinds lie in ranges one after the other.
    fn is(&mut self, operand: Operand, kinds: Kinds) -> Value {
        let ranges = [
            (Kinds::NUMBER, 0, BOXED_CELL as i64 - 1),
            (Kinds::CELL, BOXED_CELL as i64, CODED),
            (Kinds::NIL, CODED + 1, CODED + 1),
            (Kinds::FALSE, FALSE, FALSE),
            (Kinds::TRUE, TRUE, TRUE),
            (Kinds::TEXT, TRUE + 1, -1),
        ];
        let (bits, mut found) = (self.get(operand, Form::Boxed), self.code.ins().iconst(I8, 0));
        for (_, low, high) in ranges.into_iter().filter(|(range, ..)| range.meets(kinds)) {
            let above = self.code.ins().iadd_imm_s(bits, low.wrapping_neg());
            let is_inside = self.code.ins().icmp_imm_s(
                IntCC::UnsignedLessThanOrEqual,
                above,
                high.wrapping_sub(low),
            );
            found = self.code.ins().bor(found, is_inside);
        }
        found
    }

    fn address(&mut self, array: Array, cell: Operand) -> Value {
        let (rows, row) = (self.slot(array.slot, Form::Boxed), self.get(cell, Form::Row));
        self.element(rows, row, if array.layout == Layout::Wide { 8 } else { 1 })
    }

    fn load(&mut self, array: Array, cell: Operand, wanted: Form) -> (Value, Form) {
        let address = self.address(array, cell);
        if array.layout == Layout::Wide {
            let form = if wanted == Form::Number { wanted } else { Form::Boxed };
            return (self.code.ins().load(machine_type(form), TRUSTED, address, 0), form);
        }
        let byte = self.code.ins().uload8(I64, TRUSTED, address, 0);
        match array.layout {
            Layout::Codes => (self.code.ins().iadd_imm_s(byte, CODED + 1), Form::Boxed),
            _ => (self.code.ins().fcvt_from_sint(F64, byte), Form::Number),
        }
    }

    pub(super) fn store(&mut self, array: Array, cell: Operand, value: Operand) {
        let address = self.address(array, cell);
        let stored = match array.layout {
            Layout::Wide if self.kernel.form(value) == Form::Number => {
                self.get(value, Form::Number)
            }
            Layout::Wide => self.get(value, Form::Boxed),
            Layout::Codes => {
                let boxed = self.get(value, Form::Boxed);
                let byte = self.code.ins().iadd_imm_s(boxed, -1);
                self.code.ins().ireduce(I8, byte)
            }
            Layout::Bytes => {
                let number = self.get(value, Form::Number);
                let byte = self.code.ins().fcvt_to_sint_sat(I32, number);
                self.code.ins().ireduce(I8, byte)
            }
        };
        self.code.ins().store(TRUSTED, stored, address, 0);
    }

    pub(super) fn call(
        &mut self,
        address: usize,
        arguments: &[Value],
        result: Option<Type>,
    ) -> Option<Value> {
        let mut signature = Signature::new(self.code.func.signature.call_conv);
        signature.params.extend(
            arguments.iter().map(|&value| AbiParam::new(self.code.func.dfg.value_type(value))),
        );
        signature.returns.extend(result.map(AbiParam::new));
        let (signature, address) =
            (self.code.import_signature(signature), self.code.ins().iconst(I64, address as i64));
        let call = self.code.ins().call_indirect(signature, address, arguments);
        self.code.inst_results(call).first().copied()
    }

    fn native(&mut self, native: &Native, operands: &[Operand]) -> (Value, Form) {
        let argument = |(&operand, kind): (&Operand, &CType)| match kind {
            CType::Double => self.get(operand, Form::Number),
            CType::Int => {
                let number = self.get(operand, Form::Number);
                self.code.ins().fcvt_to_sint_sat(I32, number)
            }
            CType::Bool => self.get(operand, Form::Boolean),
            CType::Pointer | CType::Boxed => self.get(operand, Form::Boxed),
        };
        let arguments: Vec<Value> = operands.iter().zip(&native.parameters).map(argument).collect();
        let (result, form) = match native.result {
            CType::Double => (F64, Form::Number),
            CType::Int => (I32, Form::Number),
            CType::Bool => (I8, Form::Boolean),
            CType::Pointer | CType::Boxed => (I64, Form::Boxed),
        };
        let value = self.call(native.address, &arguments, Some(result)).expect("it has a result");
        (if result == I32 { self.code.ins().fcvt_from_sint(F64, value) } else { value }, form)
    }
}
