//! The commands in the manual run, and print what it says.

use std::fs;

use crate::parties::Folder;

/// Runs each `sh` block that starts with `hs`, and looks in its output for a `text` block after it.
fn run_page(page: &str) -> usize {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let (page, folder) = (fs::read_to_string(format!("{root}/{page}")).unwrap(), Folder::new());
    std::os::unix::fs::symlink(format!("{root}/samples"), folder.path("samples")).unwrap();
    let (mut printed, mut compared) = (String::new(), 0);
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", commands) if commands.starts_with("hs ") => {
                printed = folder
                    .sh(&format!("set -e; export HS_STATE=state\n{commands}"))
                    .succeeds()
                    .stdout;
            }
            ("text", shown) => {
                assert!(
                    printed.contains(shown),
                    "the page has\n{shown}\nand hs printed\n{printed}"
                );
                compared += 1;
            }
            _ => {}
        }
    }
    compared
}

#[test]
fn the_student_and_the_analyst() {
    assert_eq!(run_page("docs/queries.md"), 3);
}

#[test]
fn the_command() {
    assert_eq!(run_page("docs/cli.md"), 6);
}

#[test]
fn the_readme() {
    assert_eq!(run_page("README.md"), 1);
}

#[test]
fn the_three_clinics() {
    assert_eq!(run_page("docs/parts.md"), 2);
}
