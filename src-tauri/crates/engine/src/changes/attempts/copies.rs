//! Makes and removes the attempts' folders.
//!
//! A folder is marked while it is being made or removed. Only a marked folder is ever cleaned up, so not even the loss
//! of the store costs an attempt.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use tercet_checkpoints::{CopyOptions, Error, Folder, Snapshot, Store, disk_usage, remove_folder};
use tercet_protocol::{AgentChoice, Attempt, AttemptState, Failure, Update};

use super::Work;
use crate::changes::git::Git;
use crate::changes::records::Ledger;
use crate::changes::{Result, Worktree};

const COPIES: &str = "attempts";
const MARK: &str = "unfinished";

impl Worktree {
    /// One copy of the project as it is now for each choice. `also` lists the ignored files to take along.
    pub fn create_attempts(
        &self,
        thread_id: &str,
        run_id: &str,
        choices: &[AgentChoice],
        also: &[String],
        stop: &AtomicBool,
    ) -> Result<Vec<Attempt>> {
        self.check_consent(false)?;
        let attempts = self.with_store(|store| {
            // One transaction, so that an attempt is recorded only once its copy is whole.
            let made = store.write_unless(stop, || {
                self.locate_user_rules(store)?;
                let (snapshot, _) = self.opening_snapshot(store, Some(stop))?;
                let make = |choice: &AgentChoice| {
                    let id = self.next_attempt_id(store)?;
                    let (folder, base) = self.make_copy(store, &id, &snapshot, also, stop)?;
                    let attempt = Attempt {
                        thread_id: thread_id.into(),
                        run_id: run_id.into(),
                        choice: choice.clone(),
                        disk_bytes: disk_usage(&self.place_of(&id)),
                        id,
                        folder,
                        ..Attempt::default()
                    };
                    store.save(&Work { attempt: attempt.clone(), base: Some(base), ..Work::default() })?;
                    Ok(attempt)
                };
                choices.iter().map(make).collect::<Result<Vec<_>>>()
            });
            self.clean_up_copies(store);
            made
        })?;
        (self.notify)(Update::Attempts { thread_id: thread_id.into() });
        Ok(attempts)
    }

    pub(in crate::changes) fn place_of(&self, id: &str) -> PathBuf {
        self.data_dir.join(COPIES).join(id)
    }

    /// A copy goes along when the data folder is moved.
    pub(super) fn relocate(&self, mut work: Work) -> Work {
        let Attempt { id, folder, .. } = &mut work.attempt;
        let former = folder.ancestors().filter(|place| place.ends_with(Path::new(COPIES).join(&id))).last();
        let within = former.and_then(|former| folder.strip_prefix(former).ok());
        if let Some(here) = within.and_then(|within| dunce::canonicalize(self.place_of(id).join(within)).ok()) {
            *folder = here;
        }
        work
    }

    fn next_attempt_id(&self, store: &Store) -> Result<String> {
        loop {
            let id = format!("a{}", Ledger::update(store, |ledger| ledger.last_attempt += 1)?.last_attempt);
            if !self.place_of(&id).exists() {
                return Ok(id);
            }
        }
    }

    fn mark(&self, id: &str) -> Result<()> {
        let (folder, mark) = (self.place_of(""), self.place_of(id).with_extension(MARK));
        Ok(fs::create_dir_all(folder).and_then(|()| fs::write(&mark, "")).map_err(Error::at(&mark))?)
    }

    /// The copy keeps the project's name, and its place in the repository.
    fn make_copy(
        &self,
        store: &Store,
        id: &str,
        snapshot: &Snapshot,
        also: &[String],
        stop: &AtomicBool,
    ) -> Result<(PathBuf, Snapshot)> {
        self.mark(id)?;
        let (from, repository) = (&self.folder.root, self.folder.repository());
        let source = repository.as_ref().map_or(from, |repository| &repository.top);
        let top = self.place_of(id).join(source.file_name().unwrap_or("project".as_ref()));
        let to = repository.as_ref().map_or(top.clone(), |repository| repository.prefix.under(&top));
        let to = fs::create_dir_all(&to).and_then(|()| dunce::canonicalize(&to)).map_err(Error::at(&to))?;
        let copied = std::thread::scope(|threads| {
            let twin = repository.as_ref().map(|_| threads.spawn(|| Git::open(self)?.make_twin(&top)));
            let copied = snapshot.copy(store, CopyOptions { from, to: &to, also, stop });
            twin.map(|twin| twin.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))).transpose()?;
            Ok::<_, Failure>(copied?)
        })?;
        for nested in copied.repositories.iter().filter(|path| !path.is_root()) {
            let folder = Folder::new(&nested.under(from), &self.data_dir);
            if folder.repository().is_some_and(|repository| repository.prefix.is_root()) {
                Git::at(self, &folder)?.make_twin(&nested.under(&to))?;
            }
        }
        Ok((to, copied.snapshot))
    }

    pub(super) fn close_attempt(&self, store: &Store, id: &str, state: AttemptState) -> Result<()> {
        self.update_work(store, id, |work| {
            self.mark(id)?;
            store.forget_latest_snapshot(id)?;
            *work = Work { attempt: Attempt { state, disk_bytes: 0, ..work.attempt.clone() }, ..Work::default() };
            Ok(())
        })?;
        self.clean_up_copies(store);
        Ok(())
    }

    /// Removes the marked folders that belong to no open attempt. What fails stays marked for the next time.
    pub(in crate::changes) fn clean_up_copies(&self, store: &Store) {
        let marks = fs::read_dir(self.place_of("")).into_iter().flatten().flatten().map(|child| child.path());
        for mark in marks.filter(|path| path.extension().is_some_and(|extension| extension == MARK)) {
            // The transaction waits for a copy that someone else is making.
            let cleaned = store.write(|| {
                let id = mark.file_stem().unwrap_or_default().to_string_lossy();
                if store.get::<Work>(&id)?.is_none_or(|work| work.base.is_none()) {
                    remove_folder(&mark.with_extension(""))?;
                }
                fs::remove_file(&mark).map_err(Error::at(&mark))
            });
            if let Err(error) = cleaned {
                tracing::debug!(%error, "a copy was not cleaned up");
            }
        }
    }
}
