//! The program, run as a user runs it.

mod certificates;
mod formats;
mod limits;
mod reports;
mod verdicts;

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

const HALVING: &str = "a = 1/2
state x
noise z ~ normal(0, 1)
f(x) = a*x + z
V(x) = 1
start x = 3
prove geometric(r = 1/2)
";
const QUEUE: &str = "state x in [0, inf)
noise z ~ normal(-1/2, 1)
f(x) = max(x + z, 0)
V(x) = (x + 4)^3
start x = 0
prove polynomial(b = 3, delta = 0.9)
";
const FALSE: &str = "state x in [0, 1]\nprove x <= 1/2\n";

/// A folder to run the program in.
struct Project(TempDir);

struct Run {
    out: String,
    err: String,
}

impl Project {
    fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs the words of `line`, and insists on the exit status.
    #[track_caller]
    fn run(&self, line: &str, status: i32) -> Run {
        self.expect(Command::new(env!("CARGO_BIN_EXE_driftproof")).args(line.split(' ')), status)
    }

    #[track_caller]
    fn expect(&self, command: &mut Command, status: i32) -> Run {
        let output = command.current_dir(&self.0).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{command:?}\n{out}{err}");
        Run { out, err }
    }
}

impl Run {
    fn objects(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn verdicts(&self) -> Vec<String> {
        self.objects().iter().map(|object| object["verdict"].as_str().unwrap().into()).collect()
    }

    #[track_caller]
    fn says(&self, phrases: &[&str]) {
        let all = format!("{}{}", self.out, self.err);
        phrases.iter().for_each(|phrase| assert!(all.contains(phrase), "no {phrase:?} in\n{all}"));
    }
}
