//! Machine code for a kernel, from Cranelift.
//!
//! The code checks no index. It is safe because every row that it can hold is one of the space's: a
//! row from a list of links or from a number is clamped, and [`super::run`] checks all the others.

#![allow(unsafe_code)]

mod emit;
mod operations;
pub mod runtime;
mod vectors;

use std::cell::RefCell;

use anyhow::{Result, ensure};
use cranelift_codegen::ir::{AbiParam, InstBuilder, types};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use rustc_hash::FxHashMap;

use super::ir::Kernel;
use super::lanes::Lanes;

/// A process makes no more pieces of code than this, since none is ever freed.
const MOST: usize = 4096;

/// The turns that one call of the code runs, and where it stopped.
#[repr(C)]
pub struct Stretch {
    pub turn: u64,
    pub end: u64,
    /// The highest row of the space.
    pub last_row: u64,
    /// The row of each turn. Only code that was made for a list of rows reads it.
    pub rows: *const u32,
    /// The number of the exit, if `turn` has not reached `end`.
    pub exit: u64,
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Code(unsafe extern "C" fn(slots: *mut u64, stretch: *mut Stretch));

impl Code {
    /// # Safety
    ///
    /// Each slot must hold what the kernel takes it for, with arrays that reach `last_row` in the
    /// layouts that it expects. Each row of the stretch, and each that is `Beside` one, must be in
    /// that range. No other thread may write a row that this call uses.
    pub unsafe fn call(self, slots: &mut [u64], stretch: &mut Stretch) {
        // SAFETY: the caller's.
        unsafe { self.0(slots.as_mut_ptr(), stretch) }
    }
}

/// What a piece of code is made from.
#[derive(PartialEq, Eq, Hash)]
pub enum Source {
    /// With `has_rows`, the code takes its cells from a list. Else each turn is the row of its number.
    Cells {
        kernel: Kernel,
        has_rows: bool,
    },
    Lanes(Vec<Lanes>),
}

struct Machine {
    module: JITModule,
    made: FxHashMap<Source, Code>,
}

thread_local!(static MACHINE: RefCell<Option<Machine>> = const { RefCell::new(None) });

/// How many pieces of code there are.
pub fn count() -> usize {
    MACHINE.with_borrow(|machine| machine.as_ref().map_or(0, |machine| machine.made.len()))
}

/// Each piece is made once, so the runs of a sweep share it.
pub fn code(source: Source) -> Result<Code> {
    MACHINE.with_borrow_mut(|machine| {
        let Machine { module, made } = match machine {
            Some(machine) => machine,
            None => {
                let checks = if cfg!(debug_assertions) { "true" } else { "false" };
                let flags = [("opt_level", "speed"), ("enable_verifier", checks)];
                let module =
                    JITModule::new(JITBuilder::with_flags(&flags, default_libcall_names())?);
                machine.insert(Machine { module, made: FxHashMap::default() })
            }
        };
        if let Some(code) = made.get(&source) {
            return Ok(*code);
        }
        ensure!(made.len() < MOST, "is one of too many rules");

        let mut context = module.make_context();
        context.func.signature.params = vec![AbiParam::new(types::I64); 2];
        let mut scratch = FunctionBuilderContext::new();
        let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let (slots, stretch) = (builder.block_params(entry)[0], builder.block_params(entry)[1]);
        match &source {
            Source::Cells { kernel, has_rows } => {
                emit::cells(kernel, *has_rows, &mut builder, slots, stretch)
            }
            Source::Lanes(lanes) => vectors::emit(lanes, &mut builder, slots, stretch),
        }
        builder.ins().return_(&[]);
        builder.seal_all_blocks();
        builder.finalize(module.target_config());

        let id = module.declare_anonymous_function(&context.func.signature)?;
        module.define_function(id, &mut context)?;
        module.finalize_definitions()?;
        // SAFETY: the function has this signature, and the module never frees it.
        let code =
            unsafe { std::mem::transmute::<*const u8, Code>(module.get_finalized_function(id)) };
        made.insert(source, code);
        Ok(code)
    })
}
