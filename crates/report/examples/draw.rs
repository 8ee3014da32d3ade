//! Throwaway.
fn main() {
    let mut args: Vec<String> = std::env::args().skip(2).collect();
    let out = args.pop().unwrap();
    args.pop();
    hs_report::Report::from_files(&args).unwrap().write(out).unwrap();
}
