//! go-yaml's "natural" order of keys: `_`, `A`, `a`, `a2`, `a10`.

use unicode_general_category::{GeneralCategory, get_general_category};

use super::Dialect;

/// Sorts `entries` by their keys as go-yaml does.
///
/// That order is not transitive (`1a` < `2` < `10` < `1a`), so the standard sorts, which may panic on such an
/// order, are out. Where it leaves go-yaml's result to chance, this result follows from the given order.
pub fn sort_keys<T: Copy>(entries: &mut [T], dialect: Dialect, key: impl Fn(&T) -> &[u8]) {
    merge_sort(entries, &|a, b| precedes(key(a), key(b), dialect));
}

fn merge_sort<T: Copy>(items: &mut [T], less: &impl Fn(&T, &T) -> bool) {
    if items.len() <= 12 {
        for sorted in 1..items.len() {
            let (item, mut place) = (items[sorted], sorted);
            while place > 0 && less(&item, &items[place - 1]) {
                items[place] = items[place - 1];
                place -= 1;
            }
            items[place] = item;
        }
        return;
    }
    let mut right = items.len() / 2;
    merge_sort(&mut items[..right], less);
    merge_sort(&mut items[right..], less);
    if !less(&items[right], &items[right - 1]) {
        return;
    }
    let mut place = 0;
    for item in Vec::from(&items[..right]) {
        while right < items.len() && less(&items[right], &item) {
            items[place] = items[right];
            (place, right) = (place + 1, right + 1);
        }
        items[place] = item;
        place += 1;
    }
}

#[inline]
fn precedes(a: &[u8], b: &[u8], dialect: Dialect) -> bool {
    match a.iter().zip(b).find(|(x, y)| x != y) {
        None => a.len() < b.len(),
        Some((x, y)) if x.is_ascii_alphabetic() && y.is_ascii_alphabetic() => x < y,
        Some(_) => precedes_by_class(&String::from_utf8_lossy(a), &String::from_utf8_lossy(b), dialect),
    }
}

fn precedes_by_class(a: &str, b: &str, dialect: Dialect) -> bool {
    let Some(((at, x), y)) = a.char_indices().zip(b.chars()).find(|((_, x), y)| x != y) else {
        return a.len() < b.len();
    };
    let mut digits_before = a[..at].chars().rev().take_while(|&c| is_digit(c));
    match (is_letter(x), is_letter(y)) {
        (true, true) => x < y,
        (false, false) => {
            // Inside a number, a zero is not a leading zero.
            let lead = i64::from((x == '0' || y == '0') && digits_before.any(|digit| digit != '0'));
            (number(lead, &a[at..]), x) < (number(lead, &b[at..]), y)
        }
        (x_is_letter, _) => x_is_letter == (dialect == Dialect::GoV3 && digits_before.next().is_some()),
    }
}

/// The value and the count of the digits that start `text`.
fn number(lead: i64, text: &str) -> (i64, usize) {
    text.chars().take_while(|&c| is_digit(c)).fold((lead, 0), |(value, count), digit| {
        (value.wrapping_mul(10).wrapping_add(digit as i64 - '0' as i64), count + 1)
    })
}

fn is_letter(c: char) -> bool {
    use GeneralCategory::{LowercaseLetter, ModifierLetter, OtherLetter, TitlecaseLetter, UppercaseLetter};
    if c.is_ascii() {
        return c.is_ascii_alphabetic();
    }
    matches!(
        get_general_category(c),
        UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter
    )
}

fn is_digit(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_digit() } else { get_general_category(c) == GeneralCategory::DecimalNumber }
}
