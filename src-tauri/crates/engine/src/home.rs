//! The data folder, which holds all that Tercet stores.

use std::fs::DirBuilder;
use std::io;
use std::path::{Path, PathBuf};

use tercet_agents::Environment;
use tercet_protocol::{Failure, FailureCode};

use crate::platform::keep_others_out;

pub(crate) fn data_folder(environment: &Environment) -> Result<PathBuf, Failure> {
    let chosen = environment.get("TERCET_HOME").map(PathBuf::from);
    let folder = chosen.or_else(|| Some(dirs::data_local_dir()?.join("tercet"))).ok_or_else(|| {
        Failure::new(FailureCode::Storage, "Tercet cannot find your data folder.", "Set TERCET_HOME to a folder.")
    })?;
    create_private(&folder)?;
    dunce::canonicalize(&folder).map_err(|error| cannot_write(&folder, &error))
}

/// Creates a folder that only its owner can enter, or makes an existing one so.
pub(crate) fn create_private(folder: &Path) -> Result<(), Failure> {
    let created = DirBuilder::new().recursive(true).create(folder).and_then(|()| keep_others_out(folder));
    created.map_err(|error| cannot_write(folder, &error))
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::new(
        FailureCode::Storage,
        format!("Tercet cannot write to {}: {error}.", path.display()),
        "Check that the disk has room and that you can write there, or set TERCET_HOME to another folder.",
    )
}
