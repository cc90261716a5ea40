//! Data files as spreadsheets save them, and finding scripts.

use std::fs;

use driftproof::input::{find_scripts, parse_columns, read_columns, read_script};
use itertools::Itertools;

/// The rows as text, or the message.
fn columns(text: &str, names: &str) -> String {
    let names = names.split(' ').map(String::from).collect_vec();
    parse_columns(text, &names)
        .map_or_else(|message| message, |rows| rows.iter().map(|row| row.iter().join(" ")).join("|"))
}

#[test]
fn every_dialect_gives_the_same_numbers() {
    for text in [
        "a,b\n1.234,-2\n0.5,1e3\n",
        "\u{feff}a,b\r\n1.234,-2\r\n.5,1E+03",
        "a,b\r1.234,-2\r0.5,1000\r",
        "a;b\n1,234;−2\n0,5;1000\n",
        "sep=;\na;b\n1.234;-2\n0.5;1000\n",
        "a\tb\n1,234\t-2\n0,5\t1000\n",
        "\"a\",\"b\"\n\"1,234\",\"-2\"\n\"0,5\",\"1000\"\n",
        " A , \"B\"\n 1.234 , -2\n0.5,\u{a0}+1000\n",
        "Trial 3, all sites\n\n,,\nb,note,a\n-2,\"wet,\ncold\",1.234\n\n,,\n1000,,0.5,,\n",
    ] {
        assert_eq!(columns(text, "a b"), "1.234 -2|0.5 1000", "{text:?}");
    }
    assert_eq!(columns("a\n1,5\n2\n", "a"), "1.5|2");
    assert_eq!(columns("a\n1.500\n2.250\n", "a"), "1.5|2.25");
    assert_eq!(columns("A,a,Step Size\n1,2,3\n", "a step_size"), "2 3");
}

#[test]
fn doubtful_data_are_refused_with_their_place() {
    for (text, message) in [
        ("a,b\n1,2\n\n3,\n", "row 4, column `b`: the cell is empty"),
        ("a,b\r\n1,2\r\n\r\n3\r\n", "row 4, column `b`: the cell is empty"),
        ("a,b\n1,NA\n", "row 2, column `b`: `NA` is not a number"),
        ("a,b\n1,1/2\n", "`1/2` is not a number"),
        ("a,b\n1,1e999999999\n", "is not a number"),
        ("a,b\n1,\"1,234.5\"\n", "thousands separators"),
        ("a,b\n1,\"1,234\"\n", "`1,234` is ambiguous"),
        ("a;b\n0,5;1.234\n", "row 2, column `b`: `1.234` is ambiguous"),
        ("a\tb\n0,5\t1.234\n", "`1.234` is ambiguous"),
        ("a;b\n0.5;1,234\n", "`1,234` is ambiguous"),
        ("a;b\n1;1.234\n", "`1.234` is ambiguous"),
        ("a,b\n1,5,2,5\n", "row 2 has 4 cells, and the header has 2"),
        ("a,b,note\n1,2,\"wet\n3,4,dry\n", "row 2 has a `\"`"),
        ("a,c\n1,2\n", "no header has a column `b`; row 1 has: a, c"),
        ("a,b,b\n1,2,3\n", "several columns are named `b`"),
        ("a,b\n", "no rows"),
        ("", "empty"),
    ] {
        assert!(columns(text, "a b").contains(message), "{text:?}: {}", columns(text, "a b"));
    }
    assert_eq!(columns("a,b\n1,2\n", "a A"), "two names select the column `a`");
}

#[test]
fn files_are_found_in_order_and_faults_name_them() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    fs::create_dir(root.join("inner")).unwrap();
    assert!(find_scripts(root).unwrap_err().contains("no .drift script"));
    for name in ["z.drift", "inner/b.drift", "a.drift", "notes.txt"] {
        fs::write(root.join(name), b"\xff").unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(root, root.join("inner/loop")).unwrap();
    let expected = ["a.drift", "inner/b.drift", "z.drift"].map(|name| root.join(name));
    assert_eq!(find_scripts(root).unwrap(), expected);
    assert!(find_scripts(&root.join("gone.drift")).unwrap_err().contains("gone.drift"));
    assert!(read_script(&expected[0]).unwrap_err().contains("not UTF-8"));
    assert!(read_columns(root, "gone.csv", &["a".into()]).unwrap_err().contains("gone.csv"));
}

#[test]
fn a_row_of_totals_is_not_read_as_data() {
    assert!(columns("day,a\nMon,1\nTue,2\nTotal:,3\n\n", "a").starts_with("row 4 is labelled `Total:`"));
    assert_eq!(columns("kind,total\nsum,1\nproduct,2\n", "total"), "1|2");
}
