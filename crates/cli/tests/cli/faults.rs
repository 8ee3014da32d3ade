//! Nothing is lost or left half written when a command fails.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::parties::{BY_VALUE, Folder, HS, Parties, TABLE};

const KEYS: [&str; 3] = ["signing.key", "evaluation.key", "verifying.key"];
/// Files may have 512 bytes. Past that a write fails as on a full disk, or else the process dies.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 1;";
const KILLED_WRITING: &str = "ulimit -c 0; ulimit -f 1; exec";

fn key_pairs(folder: &Folder, keys: &str) -> [String; 3] {
    KEYS.map(|key| {
        let run = folder.sh(&format!("hs inspect {keys}/{key} --json")).succeeds();
        run.json()["key_fingerprint"].to_string()
    })
}

#[test]
fn keys_are_replaced_only_by_force_and_only_together() {
    for (keys, neighbour) in [("keys", "notes"), ("keys", "keys/notes"), (".", "notes")] {
        let folder = Folder::new();
        folder.sh(&format!("hs keygen {BY_VALUE} --out {keys} && touch {neighbour}")).succeeds();
        let (old, listing) = (key_pairs(&folder, keys), folder.listing());
        folder.sh(&format!("hs keygen {BY_VALUE} --out {keys}")).fails(2, "--force");
        assert_eq!(key_pairs(&folder, keys), old);

        folder.sh(&format!("umask 0; hs keygen {BY_VALUE} --out {keys} --force")).succeeds();
        let new = key_pairs(&folder, keys);
        assert!(new[0] != old[0] && new.iter().all(|pair| *pair == new[0]));
        assert_eq!(folder.listing(), listing);
        let secret = folder.path(keys).join(KEYS[0]).metadata().unwrap();
        assert_eq!(secret.permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn an_output_never_replaces_a_key_or_an_input() {
    let signer = Parties::new(BY_VALUE).signer;
    for out in ["signing.key", "./data.csv"] {
        let before = signer.read(out);
        let sign = format!("hs sign data.csv --key signing.key --dataset d --column 2 --out {out}");
        signer.sh(&sign).fails(2, "another --out");
        assert_eq!(signer.read(out), before);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_or_a_kill_leaves_everything_as_it_was() {
    let folder = Folder::new();
    let sign = "hs sign data --key keys/signing.key --dataset d --out";
    folder
        .sh(&format!("seq 50 > data && hs keygen {BY_VALUE} --out keys && {sign} signed"))
        .succeeds();
    let state = || (folder.listing(), key_pairs(&folder, "keys"), folder.read("signed"));
    let before = state();
    for command in [
        "hs keygen --scheme cft22 --max-values 4 --out keys --force",
        "hs keygen --scheme cft22 --max-values 4 --out new/keys",
        &format!("{sign} signed"),
        &format!("{sign} other"),
    ] {
        folder.sh(&format!("{FULL_DISK} {command}")).fails(2, "cannot write");
        assert_eq!(folder.sh(&format!("{KILLED_WRITING} {command}")).code, None);
        assert!(state() == before, "{command}");
    }
    folder.sh(&format!("{sign} /dev/full")).fails(2, "No space");
    folder.sh(&format!("{sign} absent/signed")).fails(2, "absent/signed");
}

#[test]
fn a_closed_pipe_is_an_error_and_no_panic() {
    let verifier = Parties::with_mean().verifier;
    for arguments in [
        "verify proof --key verifying.key --dataset farm --function mean --json",
        "inspect proof",
        "schemes",
        "completions bash",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut hs = Command::new(HS);
        hs.args(arguments.split(' ')).current_dir(verifier.path("")).stdin(Stdio::null());
        let status = hs.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(2), "{arguments}");
    }
}

#[test]
fn an_output_never_replaces_an_input_under_another_name() {
    let Parties { signer, server, .. } = Parties::with_mean();
    let sign = "hs sign --key signing.key --dataset d --column 2";
    for rest in [
        "- --out data.csv < data.csv",
        "/dev/stdin --out data.csv < data.csv",
        "data.csv --out - >> data.csv",
        "data.csv --out /dev/stdout >> data.csv",
    ] {
        signer.sh(&format!("{sign} {rest}")).fails(2, "another --out");
        assert_eq!(signer.read("data.csv"), TABLE.as_bytes());
    }
    let signed = server.read("signed");
    let eval = "hs eval - --key evaluation.key --function mean --out signed < signed";
    server.sh(eval).fails(2, "another --out");
    assert_eq!(server.read("signed"), signed);
}

#[test]
fn an_open_descriptor_is_added_to() {
    let signer = Parties::new(BY_VALUE).signer;
    for out in ["/dev/stdout >> log", "/dev/fd/3 3>> log", "- >> log"] {
        signer.write("log", "kept\n");
        let sign = format!("hs sign data.csv --key signing.key --dataset d --column 2 --out {out}");
        let signing = signer.sh(&sign).succeeds();
        assert!(signer.read("log").starts_with(b"kept\n"), "{out}");
        let about = signer.sh("tail -c +6 log | hs inspect - --json").succeeds().json();
        assert!(signing.stderr.contains(about["fingerprint"].as_str().unwrap()));
    }
}

#[test]
fn a_dangling_link_is_followed() {
    let signer = Parties::new(BY_VALUE).signer;
    signer.sh("mkdir a b && ln -s ../b/signed a/link && ln -s loop loop").succeeds();
    let sign = "hs sign data.csv --key signing.key --dataset d --column 2 --out";
    signer.sh(&format!("{sign} a/link && hs inspect b/signed")).succeeds();
    signer.sh(&format!("{sign} loop")).fails(2, "form a loop");
    assert!(signer.path("a/link").is_symlink() && signer.path("loop").is_symlink());
}

#[test]
fn runs_of_keygen_into_one_folder_take_turns() {
    for (force, successes) in [(None, 1), (Some("--force"), 4)].repeat(8) {
        let folder = Folder::new();
        let runs = [(); 4].map(|()| {
            let mut hs = Command::new(HS);
            hs.args(["keygen", "--max-values", "4", "--out", "."])
                .args(force)
                .current_dir(folder.path(""));
            hs.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
        });
        let passed = runs.map(|mut run| run.wait().unwrap().success());
        assert_eq!(passed.iter().filter(|passed| **passed).count(), successes);
        let pairs = key_pairs(&folder, ".");
        assert!(pairs.iter().all(|pair| *pair == pairs[0]));
    }
}

#[test]
fn keygen_waits_for_the_folder_and_clears_what_a_killed_run_left() {
    let folder = Folder::new();
    folder.write(".hs-key-abc123", "a secret");
    let lock = std::fs::File::open(folder.path("")).unwrap();
    lock.lock().unwrap();
    let mut hs = Command::new(HS);
    hs.args(["keygen", "--max-values", "4", "--out", "."]).current_dir(folder.path(""));
    let mut run = hs.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert_eq!(folder.listing(), ".\n./.hs-key-abc123\n");
    lock.unlock().unwrap();
    assert!(run.wait().unwrap().success());
    assert_eq!(folder.listing(), ".\n./evaluation.key\n./signing.key\n./verifying.key\n");
}

#[test]
fn a_signing_key_that_others_can_read_is_refused_until_the_advice_is_taken() {
    let parties = Parties::new(BY_VALUE);
    parties.signer.sh("chmod g+r signing.key").succeeds();
    parties.try_sign("--column 2").fails(2, "chmod 600").fails(2, "--key -");
    assert!(!parties.signer.path("signed").exists());
    let piped = "cat signing.key | hs sign data.csv --key - --dataset d --column 2 --out signed";
    parties.signer.sh(piped).succeeds();
    parties.signer.sh("chmod 600 signing.key").succeeds();
    parties.sign("--column 2");
}

#[test]
#[cfg(target_os = "linux")]
fn one_thread_does_the_work_if_no_more_can_start() {
    let parties = Parties::with_mean();
    let capped = "ulimit -v 1000000; export RAYON_NUM_THREADS=64 RUST_MIN_STACK=100000000;";
    let eval = "hs eval signed --key evaluation.key --function mean --out proof";
    let run = parties.server.sh(&format!("{capped} {eval}")).succeeds();
    assert!(run.stderr.contains("RAYON_NUM_THREADS"), "{}", run.stderr);
    assert!(run.stdout.starts_with("mean(rain) = 1.75\n"));
}
