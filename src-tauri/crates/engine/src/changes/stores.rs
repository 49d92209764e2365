//! Connections to the project's checkpoint store, which is set aside when it turns out to be damaged.

use std::path::PathBuf;

use tercet_checkpoints::{Error, Store};
use tercet_datafile::{Monopoly, STILL_SHARED};
use tercet_protocol::{Failure, FailureCode, Update};

use super::{Result, Worktree};

impl Worktree {
    pub(super) fn with_store<T>(&self, work: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        let idle = self.idle_stores.lock().pop();
        let store = idle.map_or_else(|| self.open_store(), Ok)?;
        match work(&store) {
            Err(failure) if failure.code == FailureCode::Damaged => {
                store.abandon();
                self.set_store_aside(&failure)?;
                Err(failure)
            }
            result => {
                self.idle_stores.lock().push(store);
                result
            }
        }
    }

    /// For questions whose answer is empty in a project that never had a checkpoint.
    pub(super) fn if_stored<T: Default>(&self, work: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        if self.store_path().exists() { self.with_store(work) } else { Ok(T::default()) }
    }

    fn store_path(&self) -> PathBuf {
        self.data_dir.join("checkpoints.sqlite")
    }

    fn open_store(&self) -> Result<Store> {
        let open = || Store::open(&self.store_path()).map_err(Failure::from);
        match open() {
            Err(failure) if failure.code == FailureCode::Damaged => {
                self.set_store_aside(&failure).and_then(|()| open())
            }
            opened => opened,
        }
    }

    /// Nothing is carried over: a later checkpoint would rely on contents that may be damaged too.
    fn set_store_aside(&self, damage: &Failure) -> Result<()> {
        self.idle_stores.lock().drain(..).for_each(Store::abandon);
        let path = self.store_path();
        let monopoly = Monopoly::of(&path).map_err(Error::at(&path))?;
        let monopoly = monopoly.ok_or_else(|| Failure { hint: STILL_SHARED.into(), ..damage.clone() })?;
        let folder = monopoly.set_aside().map_err(Error::at(&path))?;
        let mut message = format!(
            "This project's checkpoints were damaged, and are kept as they were in {}. Earlier turns can no longer be undone.",
            folder.display()
        );
        let copies = self.place_of("");
        if copies.read_dir().is_ok_and(|mut copies| copies.next().is_some()) {
            message += &format!(" Attempts can no longer be applied, but their files are in {}.", copies.display());
        }
        (self.notify)(Update::Notice { message });
        Ok(())
    }
}
