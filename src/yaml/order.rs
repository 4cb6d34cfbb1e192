//! The bosh CLI's order of map keys: numbers first, and runs of digits by their value.

use std::cmp::Ordering;

use super::{Map, Node, Value};

impl Node {
    /// Sorts every map in the tree as the bosh CLI prints it.
    pub fn sort_keys(&mut self) {
        if let Some(items) = self.as_list_mut() {
            items.iter_mut().for_each(Node::sort_keys);
        } else if let Some(map) = self.as_map_mut() {
            map.values_mut().for_each(Node::sort_keys);
            sort_map(map);
        }
    }
}

fn sort_map(map: &mut Map) {
    if map.keys().is_sorted_by(|a, b| compare(a, b).is_le()) {
        return;
    }
    let mut entries: Vec<_> = map.drain(..).map(Some).collect();
    let mut order: Vec<usize> = (0..entries.len()).collect();
    let key = |index: usize| entries[index].as_ref().map(|(key, _)| key);
    merge_sort(&mut order, &mut Vec::new(), &|a, b| {
        key(a).zip(key(b)).is_some_and(|(a, b)| compare(a, b).is_lt())
    });
    map.extend(order.into_iter().filter_map(|index| entries[index].take()));
}

/// The order has cycles (`a10` < `a1b` < `a2` < `a10`), on which the standard sorts may panic.
fn merge_sort(items: &mut [usize], left: &mut Vec<usize>, less: &impl Fn(usize, usize) -> bool) {
    let middle = items.len() / 2;
    if middle == 0 {
        return;
    }
    merge_sort(&mut items[..middle], left, less);
    merge_sort(&mut items[middle..], left, less);
    left.clear();
    left.extend_from_slice(&items[..middle]);
    let mut right = middle;
    for (taken, &item) in left.iter().enumerate() {
        while right < items.len() && less(items[right], item) {
            items[taken + right - middle] = items[right];
            right += 1;
        }
        items[taken + right - middle] = item;
    }
}

fn compare(a: &Node, b: &Node) -> Ordering {
    if let (Value::String(a), Value::String(b)) = (&a.value, &b.value) {
        return compare_text(a, b);
    }
    let rank = |key: &Node| match &key.value {
        Value::Bool(value) => (0, f64::from(u8::from(*value)), 0, None),
        Value::Number(number) => {
            (0, number.as_f64(), if number.is_integer() { 1 } else { 2 }, number.as_i128())
        }
        Value::Null => (1, 0.0, 0, None),
        _ => (2, 0.0, 0, None),
    };
    rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal)
}

fn compare_text(a: &str, b: &str) -> Ordering {
    let Some(((at, x), y)) = a.char_indices().zip(b.chars()).find(|((_, x), y)| x != y) else {
        return a.len().cmp(&b.len());
    };
    match (x.is_alphabetic(), y.is_alphabetic()) {
        (true, true) => x.cmp(&y),
        (false, false) => {
            // A zero inside a number is not a leading zero.
            let mut digits_before = a[..at].bytes().rev().take_while(u8::is_ascii_digit);
            let inside = (x == '0' || y == '0') && digits_before.any(|digit| digit != b'0');
            let run = |text: &str| {
                text[at..].bytes().take_while(u8::is_ascii_digit).fold(
                    (i64::from(inside), 0),
                    |(value, length), digit| {
                        (value.wrapping_mul(10).wrapping_add((digit - b'0').into()), length + 1)
                    },
                )
            };
            run(a).cmp(&run(b)).then(x.cmp(&y))
        }
        (a_is_letter, b_is_letter) => a_is_letter.cmp(&b_is_letter),
    }
}
