//! Each case under `fixtures/cases` is a test, named `suite::case`.
//!
//! The cases start their servers with `mock-mcp FILE`. This program is that server too, when it is
//! started under that name, so the tests need nothing but Rust.

mod case;
mod mock_mcp;
#[expect(dead_code, reason = "the other tests use the rest")]
#[path = "../cli/samples.rs"]
mod samples;
#[expect(dead_code, reason = "the other tests use the rest")]
#[path = "../cli/sandbox.rs"]
mod sandbox;
#[path = "../cli/table.rs"]
mod table;

use std::process::ExitCode;
use std::{env, fs};

use libtest_mimic::{Arguments, Trial};

use case::Case;

fn main() -> ExitCode {
    let program = env::current_exe().unwrap();
    if program.file_stem().unwrap() == "mock-mcp" {
        mock_mcp::serve(&env::args().nth(1).unwrap());
        return ExitCode::SUCCESS;
    }
    let tools = tempfile::tempdir_in(program.parent().unwrap()).unwrap();
    let mock = tools.path().join("mock-mcp").with_extension(env::consts::EXE_EXTENSION);
    fs::hard_link(&program, mock).unwrap();
    let path = env::var_os("PATH").unwrap();
    let path =
        env::join_paths([tools.path().to_owned()].into_iter().chain(env::split_paths(&path)));
    let path = path.unwrap();

    let mut trials = Vec::new();
    for folder in sandbox::in_repository("fixtures/cases").read_dir().unwrap() {
        let folder = folder.unwrap().path();
        let suite = folder.file_name().unwrap().to_str().unwrap();
        let listed = fs::read(folder.join("expected.json")).unwrap();
        for case in serde_json::from_slice::<Vec<Case>>(&listed).unwrap() {
            let (name, is_left_out) =
                (format!("{suite}::{}", case.name), cfg!(windows) && case.needs_unix());
            let (suite, path) = (suite.to_owned(), path.clone());
            let verify = move || {
                case.verify(&suite, &path);
                Ok(())
            };
            trials.push(Trial::test(name, verify).with_ignored_flag(is_left_out));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
