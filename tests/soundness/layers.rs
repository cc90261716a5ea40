//! A trusted module uses only the trusted modules before it.

use std::fs;
use std::path::{Path, PathBuf};

const TRUSTED: [&str; 8] = ["arith", "expr", "law", "script", "kernel", "theory", "bound", "certificate"];

/// The names that a file reaches from the root of the crate. A list or a glob there counts as the empty name.
fn reached(source: &str, is_module_root: bool) -> impl Iterator<Item = &str> {
    let roots = ["crate::", if is_module_root { "super::" } else { "super::super::" }];
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = code.flat_map(move |line| roots.into_iter().flat_map(|root| line.split(root).skip(1)));
    paths.filter_map(|path| path.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next())
}

#[test]
fn trusted_modules_use_only_those_before_them() {
    for (place, module) in TRUSTED.iter().enumerate() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module);
        let files: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        for file in files {
            let source = fs::read_to_string(&file).unwrap();
            for name in reached(&source, file.ends_with("mod.rs")) {
                assert!(TRUSTED[..=place].contains(&name), "{} uses `crate::{name}`", file.display());
            }
        }
    }
}

#[test]
fn every_way_to_another_module_is_seen() {
    let source = "use crate::search::Budget;\nuse crate::{cli, input};\n// crate::report\nsuper::super::prover::check";
    assert_eq!(reached(source, false).collect::<Vec<_>>(), ["search", "", "prover"]);
    assert_eq!(reached("use super::search;", true).collect::<Vec<_>>(), ["search"]);
}
