//! The bosh CLI's order of map keys: numbers first, and runs of digits by their value.

use std::cmp::Ordering;

use super::letter::{is_digit, is_letter};
use super::{Map, Node, Value};

impl Node {
    /// Sorts every map in the tree as the bosh CLI prints it.
    pub fn sort_keys(&mut self) {
        Sorter::default().tree(self);
    }
}

/// Holds the room that sorting needs, since most maps are tiny.
#[derive(Default)]
struct Sorter {
    order: Vec<usize>,
    spare: Vec<usize>,
}

impl Sorter {
    fn tree(&mut self, node: &mut Node) {
        if let Some(items) = node.as_list_mut() {
            for item in items {
                self.tree(item);
            }
        } else if let Some(map) = node.as_map_mut() {
            for value in map.values_mut() {
                self.tree(value);
            }
            self.map(map);
        }
    }

    fn map(&mut self, map: &mut Map) {
        if map.keys().is_sorted_by(|a, b| compare(a, b).is_le()) {
            return;
        }
        let Self { order, spare } = self;
        order.clear();
        order.extend(0..map.len());
        let keys = map.keys();
        merge_sort(order, spare, &|a, b| compare(&keys[a], &keys[b]).is_lt());
        for start in 0..order.len() {
            // Each swap brings one entry home, round a cycle of the permutation.
            let mut at = start;
            while order[at] != start {
                let from = std::mem::replace(&mut order[at], at);
                map.swap_indices(at, from);
                at = from;
            }
            order[at] = at;
        }
    }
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
    if let (Some(a), Some(b)) = (a.as_i64(), b.as_i64()) {
        return a.cmp(&b);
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
    match (is_letter(x), is_letter(y)) {
        (true, true) => x.cmp(&y),
        (false, false) => {
            // A zero inside a number is not a leading zero.
            let mut digits_before = a[..at].chars().rev().take_while(|before| is_digit(*before));
            let inside = (x == '0' || y == '0') && digits_before.any(|digit| digit != '0');
            let run = |text: &str| {
                let digits = text[at..].chars().take_while(|next| is_digit(*next));
                digits.fold((i64::from(inside), 0), |(value, length), digit| {
                    (value.wrapping_mul(10).wrapping_add(digit as i64 - '0' as i64), length + 1)
                })
            };
            run(a).cmp(&run(b)).then(x.cmp(&y))
        }
        (a_is_letter, b_is_letter) => a_is_letter.cmp(&b_is_letter),
    }
}
