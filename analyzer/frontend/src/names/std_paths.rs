//! The public path of an item of std, from the place where it is defined.

/// Top-level modules whose submodules repeat names, so that the whole path is kept.
const NESTED: &[&str] = &["arch", "core_arch", "core_simd", "os", "sys"];

/// The submodules that are part of their items' paths. All others are re-exported by their parent.
const SUBMODULES: &[(&str, &str)] = &[
    ("env", "consts"),
    ("f128", "consts"),
    ("f16", "consts"),
    ("f32", "consts"),
    ("f32", "math"),
    ("f64", "consts"),
    ("f64", "math"),
    ("fmt", "rt"),
    ("intrinsics", "simd"),
    ("mem", "type_info"),
    ("panicking", "panic_const"),
    ("range", "legacy"),
    ("str", "pattern"),
    ("sync", "atomic"),
    ("sync", "mpmc"),
    ("sync", "mpsc"),
    ("sync", "nonpoison"),
    ("sync", "oneshot"),
];

const COLLECTIONS: &[&str] = &[
    "BTreeMap",
    "BTreeSet",
    "BinaryHeap",
    "HashMap",
    "HashSet",
    "LinkedList",
    "VecDeque",
];

/// The path under `std` of the item with these segments after its crate.
pub(super) fn public_path(segments: &[&str]) -> String {
    let is_module = |segment: &&&str| segment.starts_with(|c: char| c.is_ascii_lowercase());
    let before_last = &segments[..segments.len().saturating_sub(1)];
    let (modules, item) = segments.split_at(before_last.iter().take_while(is_module).count());
    let first = item.first().copied().unwrap_or_default();
    let modules: &[&str] = match modules {
        // Impls are numbered within their own module.
        _ if first.starts_with('{') => modules,
        ["collections", ..] if COLLECTIONS.contains(&first) => &["collections"],
        ["collections", "btree", "map", ..] => &["collections", "btree_map"],
        ["collections", "btree", "set", ..] => &["collections", "btree_set"],
        ["collections", "hash", "map", ..] => &["collections", "hash_map"],
        ["collections", "hash", "set", ..] => &["collections", "hash_set"],
        ["collections", _, ..] => &modules[..2],
        [.., "legacy_int_modules", _] => &modules[modules.len() - 1..],
        ["panicking"] if first.ends_with("_hook") => &["panic"],
        ["panicking"] if first == "panicking" => &["thread"],
        [top, ..] if NESTED.contains(top) => modules,
        [top, second, ..] if SUBMODULES.contains(&(top, second)) => &modules[..2],
        [_, ..] => &modules[..1],
        [] => &[],
    };
    [&["std"], modules, item].concat().join("::")
}

#[cfg(test)]
mod tests {
    #[test]
    fn private_modules_are_left_out() {
        for (defined, public) in [
            ("slice::iter::Iter", "slice::Iter"),
            ("iter::traits::iterator::Iterator", "iter::Iterator"),
            ("collections::hash::map::HashMap", "collections::HashMap"),
            (
                "collections::hash::map::Iter",
                "collections::hash_map::Iter",
            ),
            (
                "collections::vec_deque::iter::Iter",
                "collections::vec_deque::Iter",
            ),
            ("sync::atomic::Ordering", "sync::atomic::Ordering"),
            ("sync::poison::mutex::Mutex", "sync::Mutex"),
            ("legacy_int_modules::u8::MAX", "u8::MAX"),
            ("panicking::set_hook", "panic::set_hook"),
        ] {
            let segments: Vec<_> = defined.split("::").collect();
            assert_eq!(super::public_path(&segments), format!("std::{public}"));
        }
    }
}
