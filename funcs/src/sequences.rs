//! Runs of integers.

use whelm_engine::{Context, Func, Int, List, ListType, Result, Value, Variadic, funcs};

use crate::lists::{collected, reserve_items};

pub(crate) static SEQUENCES: &[Func] = funcs! {
    "until" => until,
    "untilStep" => until_step,
    "seq" => seq,
};

/// From `start` towards `stop`, which is left out. Empty if the step leads away from it.
fn run(cx: &Context, start: i64, stop: i64, step: i64) -> Result<impl Iterator<Item = i64>> {
    let leads_there = (step > 0 && start < stop) || (step < 0 && start > stop);
    let count = if leads_there { start.abs_diff(stop).div_ceil(step.unsigned_abs()) } else { 0 };
    reserve_items(cx, count as usize)?;
    cx.spend(count)?;
    Ok((0..count as i64).map(move |index| start.wrapping_add(index.wrapping_mul(step))))
}

/// The `[]int` from zero up, or down, to just before `stop`.
///
/// `{{ until 3 }}` gives `[0 1 2]`.
fn until(cx: &Context, Int(stop): Int) -> Result<List> {
    until_step(cx, Int(0), Int(stop), Int(stop.signum()))
}

/// The `[]int` from `start` to just before `stop`.
///
/// `{{ untilStep 5 0 -2 }}` gives `[5 3 1]`.
fn until_step(cx: &Context, Int(start): Int, Int(stop): Int, Int(step): Int) -> Result<List> {
    Ok(collected(List::typed(ListType::INTS, run(cx, start, stop, step)?.map(Value::Int).collect())))
}

/// The text that `seq LAST`, `seq FIRST LAST` or `seq FIRST STEP LAST` prints, on one line.
///
/// `{{ seq 3 }}, {{ seq 0 5 10 }}` gives `1 2 3, 0 5 10`.
fn seq(cx: &Context, Variadic(numbers): Variadic<Int>) -> Result<String> {
    let (first, step, last) = match numbers[..] {
        [Int(last)] => (1, None, last),
        [Int(first), Int(last)] => (first, None, last),
        [Int(first), Int(step), Int(last)] => (first, Some(step), last),
        _ => return Ok(String::new()),
    };
    let direction = if last < first { -1 } else { 1 };
    let mut text = String::new();
    for number in run(cx, first, last.wrapping_add(direction), step.unwrap_or(direction))? {
        text.extend([itoa::Buffer::new().format(number), " "]);
    }
    text.pop();
    Ok(text)
}
