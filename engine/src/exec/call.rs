//! Calls to functions and methods.

use bstr::BStr;

use super::Executor;
use super::fields::method_of;
use super::operands::drop_down_to;
use crate::function::check_count;
use crate::template::Operands;
use crate::{Args, Body, Error, Func, Param, Result, Str, Value};

/// Making this many bytes of text counts as one step.
const BYTES_PER_STEP: usize = 256;

impl Executor<'_> {
    /// Replaces the operands with the function's result.
    #[inline]
    pub(super) fn call(&mut self, function: &Func, operands: Operands) -> Result<()> {
        let first = self.stack.len() - operands.count as usize;
        let untyped = arrange(&mut self.stack[first..], operands);
        let mut args = Args::new(self.cx, &self.stack[first..], untyped);
        let mut outcome = match function.body {
            Body::Plain(function) => function(args),
            Body::Nested(function) => {
                check_count(2, false, operands.count as usize)?;
                let text = <&Str>::take(&mut args)?.clone();
                let dot = self.pop();
                function(self, &text, &dot)
            }
            Body::StopsAt(_) => return Err(Error::failed("a method cannot be lazy")),
        };
        let Ok(result) = &mut outcome else { return outcome.map(drop) };
        let steps = 1 + result.as_str().map_or(0, |text| text.len() / BYTES_PER_STEP);
        drop_down_to(&mut self.stack, first);
        match result {
            Value::Nil => self.stack.push(Value::NoValue),
            Value::Bool(truth) => self.stack.push(Value::Bool(*truth)),
            other => std::mem::swap(self.stack.push_mut(Value::Nil), other),
        }
        // All that is left there owns nothing.
        std::mem::forget(outcome);
        self.cx.spend(steps as u64)?;
        self.cx.reserve(self.out.len())
    }

    pub(super) fn call_method(&mut self, name: &[u8], operands: Operands) -> Result<()> {
        let first = self.stack.len() - operands.count as usize;
        let receiver = &self.stack[first + usize::from(operands.piped)];
        if let Some(method) = method_of(receiver, name) {
            return self.call(method, operands);
        }
        if let Value::Map(_) = receiver {
            return Err(Error::failed(format_args!("{} is not a method but has arguments", BStr::new(name))));
        }
        // Any field of "no value" is no value again, whatever its arguments.
        let Value::NoValue = self.field(receiver, name)? else {
            return Err(Error::failed(format_args!(
                "{} has arguments but cannot be invoked as function",
                BStr::new(name)
            )));
        };
        self.stack.truncate(first);
        self.stack.push(Value::NoValue);
        Ok(())
    }
}

/// Puts a piped value last, and turns "no value" into nil. Returns one bit for each untyped argument.
#[inline]
fn arrange(values: &mut [Value], operands: Operands) -> u32 {
    if operands.piped {
        (1..values.len()).for_each(|position| values.swap(position - 1, position));
    }
    let mut untyped = u32::from(operands.literals);
    for (position, value) in values.iter_mut().enumerate() {
        if let Value::NoValue = value {
            *value = Value::Nil;
            untyped |= 1_u32.unbounded_shl(position as u32);
        } else if let Value::Object(object) = value
            && let Some(passed) = object.passed()
        {
            *value = passed;
        }
    }
    untyped
}
