//! A scratch folder in which to run the command.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use tempfile::TempDir;

pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn ethogram(&self, line: &str) -> String {
        ethogram(self.0.path(), line)
    }
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Runs a command line, split at its spaces. Gives standard output, then standard error with `!`
/// before each line, then the exit status unless that is 0.
pub fn ethogram(folder: &Path, line: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ethogram"));
    command.current_dir(folder).env_remove("CLICOLOR_FORCE").args(line.split(' '));
    let output = command.output().unwrap();
    let mut all = String::from_utf8(output.stdout).unwrap();
    for line in String::from_utf8(output.stderr).unwrap().lines() {
        all += format!("! {line}").trim_end();
        all += "\n";
    }
    match output.status.code().unwrap() {
        0 => all,
        status => all + &format!("exit {status}\n"),
    }
}
