//! `ethogram new`: writes a scene to start from.
//!
//! The folder's name goes into no file and no suggested command, so any name will do.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ethogram_files::SCENE;

use crate::failure::Failure;
use crate::terminal::harmless;

const FILES: [(&str, &str); 2] =
    [("guard.fsm", include_str!("guard.fsm")), (SCENE, include_str!("scene.toml"))];

const NEXT: &str = "In that folder, try:
  ethogram run .           see what happens, and why
  ethogram run . --view    watch it in the terminal
  ethogram test .          run the tests in guard.fsm
  ethogram check .         look for mistakes after an edit";

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to write in, which is made if it is missing
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn main(Arguments { folder }: &Arguments) -> Result<(), Failure> {
    fs::create_dir_all(folder)
        .map_err(|error| format!("cannot make the folder `{}`: {error}", folder.display()))?;
    let mut made = Vec::new();
    let written = FILES.iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        // This also refuses a link, even one that leads nowhere.
        let mut file = File::create_new(&path).map_err(|error| cannot_write(&path, &error))?;
        made.push(path.clone());
        file.write_all(text.as_bytes()).map_err(|error| cannot_write(&path, &error))
    });
    if written.is_err() {
        // Half a scene would stand in the way of the next try.
        made.iter().for_each(|path| _ = fs::remove_file(path));
    }
    written?;
    let (names, folder) = (FILES.map(|it| it.0).join(" and "), harmless(folder.display()));
    Ok(writeln!(io::stdout(), "wrote {names} in `{folder}`\n\n{NEXT}")?)
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::AlreadyExists => {
            format!("`{}` exists, so nothing was written; name another folder", path.display())
        }
        _ => format!("cannot write `{}`: {error}", path.display()),
    }
}
