//! Runs common pairs of ops as one, without putting a value on the stack in between. The tracer does without them.

use super::Executor;
use super::fields::through_maps;
use super::machine::Running;
use super::operands::{drop_top, push_copy};
use crate::Value;
use crate::template::{Address, Op};

impl Executor<'_> {
    /// Tells where to go on, or does nothing. Whatever could fail is left to [`Self::step`].
    #[inline(always)]
    pub(super) fn short_cut(&mut self, op: &Op, running: &Running) -> Option<Address> {
        let (template, address) = (running.template, running.address as Address);
        match *op {
            Op::Load { slot, fields, ends_command } => {
                let Self { slots, stack, out, cx, missing_key, .. } = self;
                let next = template.ops.get(running.address + 1)?;
                let visit = |value: &Value| {
                    match (next, value) {
                        (&Op::JumpUnless(target), _) if !value.is_true() => return target,
                        (Op::JumpUnless(_), _) => {}
                        (&Op::StopAt { truth, .. }, _) if value.is_true() != truth => {}
                        (Op::Print, Value::Str(text)) if out.len() + text.len() < cx.memory_left() => {
                            out.extend_from_slice(text);
                        }
                        _ => {
                            push_copy(stack, if ends_command && value.is_nil() { &Value::NoValue } else { value });
                            return address + 1;
                        }
                    }
                    address + 2
                };
                through_maps(&slots[running.slot(slot)], template.slice(fields), *missing_key, visit)
            }
            Op::Store(slot) if let Some(Op::Pop) = template.ops.get(running.address + 1) => {
                std::mem::swap(&mut self.slots[running.slot(slot)], self.stack.last_mut()?);
                drop_top(&mut self.stack);
                Some(address + 2)
            }
            _ => None,
        }
    }
}
