//! The functions that every Go template has.

use crate::{Func, Value, funcs};

pub(crate) const ALL: &[Func] = funcs! { "not" => not };

fn not(value: &Value) -> bool {
    !value.is_true()
}
