//! The loop that runs one routine's instructions.

use super::Executor;
use super::loops::Loop;
use super::operands::{drop_down_to, drop_top};
use crate::namespace::File;
use crate::template::{Address, Mistake, NO_SLOT, Op, Routine, Slot};
use crate::{Activity, Error, Frame, ListType, Result, Template, Value, fmt};

/// A routine that is running.
pub(super) struct Running<'t> {
    pub file: &'t File,
    pub template: &'t Template,
    /// Where its variables begin.
    pub base: usize,
    /// The op being run.
    pub address: usize,
}

impl Running<'_> {
    #[inline]
    pub fn slot(&self, slot: Slot) -> usize {
        self.base + slot as usize
    }
}

/// Go looks inside an interface after each command, and finds no value in a nil one.
#[inline]
pub(super) fn opened(value: Value) -> Value {
    if let Value::Nil = value { Value::NoValue } else { value }
}

impl Executor<'_> {
    pub(super) fn run(&mut self, file: &File, routine: Routine, dot: Value) -> Result<()> {
        let mut running =
            Running { file, template: &file.template, base: self.slots.len(), address: routine.start as usize };
        let dot = opened(dot);
        self.slots.extend([dot.clone(), dot]);
        self.slots.resize_with(running.base + routine.slots as usize, || Value::NoValue);
        let result = match self.tracer {
            None => self.run_ops(&mut running, |executor, op, running| match executor.short_cut(op, running) {
                None => executor.step(op, running),
                jump => Ok(jump),
            }),
            Some(_) => self.run_ops_traced(&mut running),
        };
        drop_down_to(&mut self.slots, running.base);
        result.map_err(|error| error.within(frame(file, running.address)))
    }

    #[inline]
    pub(super) fn run_ops(
        &mut self,
        running: &mut Running,
        step: impl Fn(&mut Self, &Op, &Running) -> Result<Option<Address>>,
    ) -> Result<()> {
        loop {
            let op = &running.template.ops[running.address];
            if let Op::Return = op {
                return Ok(());
            }
            let jump = step(self, op, running)?;
            running.address = jump.map_or(running.address + 1, |target| target as usize);
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Value {
        self.stack.pop().unwrap_or_default()
    }

    #[inline]
    pub(super) fn top(&self) -> &Value {
        self.stack.last().unwrap_or(&Value::Nil)
    }

    /// Runs one op, and tells where it jumps to.
    #[inline(always)]
    pub(super) fn step(&mut self, op: &Op, running: &Running) -> Result<Option<Address>> {
        let template = running.template;
        match *op {
            Op::Text => {
                self.out.extend_from_slice(template.slice(template.spans[running.address]));
                self.cx.reserve(self.out.len())?;
            }
            Op::Print => {
                fmt::write_action(self.cx, &mut self.out, self.stack.last().unwrap_or(&Value::Nil))?;
                drop_top(&mut self.stack);
                self.cx.reserve(self.out.len())?;
            }
            Op::Pop => drop_top(&mut self.stack),
            Op::Duplicate => self.stack.push(self.top().clone()),
            Op::PopSecond => drop(self.stack.swap_remove(self.stack.len() - 2)),

            Op::Nil => self.stack.push(Value::NoValue),
            Op::Bool(truth) => self.stack.push(Value::Bool(truth)),
            Op::Int(n) => self.stack.push(Value::Int(n)),
            Op::Float(x) => self.stack.push(Value::Float(x)),
            Op::Imaginary(imaginary) => {
                if let Value::Float(real) = self.pop() {
                    self.stack.push(Value::Complex(real, imaginary));
                }
            }
            Op::Str(literal) => self.stack.push(template.string(literal).into()),

            Op::Load { slot, fields, ends_command } => {
                let value = self.follow(&self.slots[running.slot(slot)], fields, running)?;
                self.stack.push(if ends_command { opened(value) } else { value });
            }
            Op::Follow { fields, ends_command } => {
                let start = self.pop();
                let value = self.follow(&start, fields, running)?;
                self.stack.push(if ends_command { opened(value) } else { value });
            }
            Op::Store(slot) => self.slots[running.slot(slot)] = self.top().clone(),
            Op::Call(operands, function) => {
                self.call(function, operands)?;
                if self.top().as_list().is_some_and(|list| list.list_type() == ListType::STRINGS) {
                    self.loops.last().into_iter().for_each(|innermost| innermost.follow_element(&mut self.slots));
                }
            }
            Op::Method(operands, name) => self.call_method(template.slice(name), operands)?,
            Op::Invoke(name) => {
                let dot = self.pop();
                self.invoke(template.literal(name), dot)?;
            }

            Op::Jump(target) => return Ok(Some(target)),
            Op::JumpUnless(target) => {
                let truth = self.top().is_true();
                drop_top(&mut self.stack);
                return Ok((!truth).then_some(target));
            }
            Op::StopAt { truth, target } if self.top().is_true() == truth => return Ok(Some(target)),
            Op::StopAt { .. } => drop_top(&mut self.stack),
            Op::Range { wants_keys, otherwise } => {
                let new_loop = Loop::over(self.pop(), wants_keys)?;
                if new_loop.is_done() {
                    return Ok(Some(otherwise));
                }
                self.loops.push(new_loop);
            }
            Op::Next { dot, key, element } => {
                self.cx.spend(1)?;
                let Some(current) = self.loops.last_mut() else { return Ok(None) };
                current.holders = (running.slot(dot), (element != NO_SLOT).then(|| running.slot(element)));
                let (next_key, next_element) = current.advance();
                if key != NO_SLOT {
                    self.slots[running.slot(key)] = next_key;
                }
                if element != NO_SLOT {
                    self.slots[running.slot(element)] = next_element.clone();
                }
                self.slots[running.slot(dot)] = next_element;
            }
            Op::Repeat(target) => return Ok(self.loops.pop_if(|last| last.is_done()).is_none().then_some(target)),
            Op::Break(target) => {
                self.loops.pop();
                return Ok(Some(target));
            }
            Op::Return => {}
            Op::Fail(mistake) => return Err(failure(mistake, template.slice(template.spans[running.address]))),
        }
        Ok(None)
    }
}

#[cold]
fn failure(mistake: Mistake, text: &[u8]) -> Error {
    let text = bstr::BStr::new(text);
    Error::failed(match mistake {
        Mistake::NilCommand => "nil is not a command".to_owned(),
        Mistake::NotAFunction => format!("can't give argument to non-function {text}"),
        Mistake::UndefinedVariable => format!("undefined variable: {text}"),
        Mistake::IntOverflow => format!("{text} overflows int"),
        Mistake::NoOperands => format!("wrong number of args for {text}: want at least 1 got 0"),
    })
}

#[cold]
pub(super) fn frame(file: &File, address: usize) -> Frame {
    let activity = match file.template.ops[address] {
        Op::Call(_, function) => Activity::Calling(function.name),
        Op::Invoke(_) => Activity::Invoking,
        _ => Activity::Evaluating,
    };
    Frame { source: file.source(), span: file.template.spans[address], activity }
}
