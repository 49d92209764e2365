//! Turns the difference between a turn's two checkpoints into what the user is told.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::time::{Duration, SystemTime};

use tercet_checkpoints::{Change, Contents, Folder, Kind, MAX_FILE_SIZE, RelPath, Snapshot, Stat, Store};
use tercet_protocol::Timestamp;

use super::items::{Item, is_beyond_reach, name_some, with_renames, with_stats};
use super::records::{Opening, Outcome, Turn};
use super::{Explained, Result};

/// File times come from a clock that may run this far behind.
const FILE_CLOCK_LAG_MS: Timestamp = 20;

/// With no `explained`, the turn is still working and nothing is put down to the user yet.
pub(super) fn work_out(
    store: &Store,
    folder: &Folder,
    (turn, opening): (&Turn, &Opening),
    after: &Snapshot,
    explained: Option<&Explained>,
) -> Result<Outcome> {
    let contents = Contents::new(&folder.root, Some(store));
    let changes = opening.snapshot.changes(store, after)?;
    let mut unrestorable = Unrestorable::default();
    let mut rules = opening.snapshot.ignore_rules(store)?;
    let old_bytes: HashSet<_> = changes.iter().filter_map(|change| Some(change.before?.blob)).collect();
    let mut items = Vec::new();
    for change in changes {
        unrestorable.note(&change);
        if is_beyond_reach(&change) {
            continue;
        }
        let ignored = rules.ignore(&change.path, change.is_folder())?;
        let has_new_bytes = change.after.is_some_and(|new| new.kind == Kind::File && !old_bytes.contains(&new.blob));
        let moved_in =
            change.before.is_none() && has_new_bytes && is_older_than(&change.path.under(&folder.root), opening.at);
        items.push(Item { ignored, moved_in, ..change.into() });
    }
    let moved_in = items.iter().filter(|item| item.moved_in).map(|item| item.change.path.clone());
    unrestorable.add_all("Moved in from a place that is not captured, so undo leaves it", moved_in);

    let mut items = with_stats(&contents, with_renames(&contents, items)?, &turn.outcome(store)?.items)?;
    if let Some(explained) = explained {
        let named = named_paths(&folder.root, explained);
        mark_unexplained(&folder.root, &mut items, &named, &explained.commands);
        let pruned = after.pruned(store)?;
        let hidden = named.into_iter().filter(|path| path.ancestors().any(|folder| pruned.contains(&folder)));
        unrestorable.add_all("Edited inside an ignored folder, which is not captured", hidden);
    }
    let mut unrestorable = unrestorable.sentences();
    if let Some((before, repository)) = opening.git.as_ref().zip(folder.repository()) {
        let moves = before.differences(&repository.state());
        unrestorable.extend(moves.into_iter().map(|sentence| sentence + " Undo does not change that."));
    }
    let (turn_id, thread_id) = (turn.reference.turn_id.clone(), turn.reference.thread_id.clone());
    Ok(Outcome { turn_id, thread_id, items, unrestorable })
}

fn is_older_than(file: &Path, moment: Timestamp) -> bool {
    let moment = SystemTime::UNIX_EPOCH + Duration::from_millis(moment.saturating_sub(FILE_CLOCK_LAG_MS));
    // Where the file system keeps no time of birth, the time of the last write has to do.
    let times = file.symlink_metadata().and_then(|file| Ok((file.modified()?, file.created().ok())));
    times.is_ok_and(|(modified, created)| modified < moment && created.is_none_or(|created| created < moment))
}

/// An edit through a link changes the link's target, so both count as named.
fn named_paths(root: &Path, explained: &Explained) -> HashSet<RelPath> {
    let spellings = explained.paths.iter().map(|path| root.join(path)).flat_map(|path| {
        let in_real_folder = || Some(dunce::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
        [dunce::canonicalize(&path).ok(), in_real_folder(), Some(path.clone())]
    });
    spellings.flatten().filter_map(|path| RelPath::from_path(path.strip_prefix(root).ok()?)).collect()
}

fn mark_unexplained(root: &Path, items: &mut [Item], named: &HashSet<RelPath>, commands: &[(Timestamp, Timestamp)]) {
    let changed_at = |path: &RelPath| Stat::of(&path.under(root)).ok().map(|stat| stat.changed as u64 / 1_000_000);
    let in_command = |time| commands.iter().any(|&(start, end)| start <= time + FILE_CLOCK_LAG_MS && time <= end);
    let above_named: HashSet<_> = named.iter().flat_map(RelPath::ancestors).collect();
    let parents_of_named: HashSet<_> = named.iter().filter_map(RelPath::parent).collect();
    for item in items {
        let path = &item.change.path;
        // A deletion or a move leaves its time only on a folder above, where a later edit overwrites it.
        let by_folder_above = || {
            let mut above = std::iter::successors(path.parent(), RelPath::parent);
            above.find_map(|folder| Some((changed_at(&folder)?, folder))).is_some_and(|(time, folder)| {
                in_command(time) || (parents_of_named.contains(&folder) && commands.iter().any(|run| run.0 <= time))
            })
        };
        let is_explained = item.paths().any(|path| named.contains(path))
            || (item.change.is_folder() && above_named.contains(path))
            || changed_at(path).is_some_and(in_command)
            || ((item.change.after.is_none() || item.change.renamed_from.is_some()) && by_folder_above());
        item.may_be_yours = !is_explained;
    }
}

/// Paths by the reason that they cannot be restored.
#[derive(Default)]
struct Unrestorable(BTreeMap<String, Vec<RelPath>>);

impl Unrestorable {
    fn note(&mut self, change: &Change) {
        let Some(entry) = change.entries().find(|entry| !entry.kind.is_captured()) else { return };
        let what = match entry.kind {
            Kind::TooLarge => format!("File over {} MB", MAX_FILE_SIZE >> 20),
            Kind::IgnoredFolder => "Ignored folder".into(),
            Kind::Repository => "Git repository".into(),
            Kind::Special => "Pipe, socket or device".into(),
            _ => "Unreadable path".into(),
        };
        let how = match (change.before, change.after) {
            (None, _) => "created, which undo leaves in place",
            (_, None) => "removed, which undo cannot bring back",
            _ => "changed, which undo cannot put back",
        };
        self.add_all(&format!("{what} {how}"), [change.path.clone()]);
    }

    fn add_all(&mut self, reason: &str, paths: impl IntoIterator<Item = RelPath>) {
        paths.into_iter().for_each(|path| self.0.entry(reason.into()).or_default().push(path));
    }

    fn sentences(self) -> Vec<String> {
        let sentence = |(reason, mut paths): (String, Vec<RelPath>)| {
            paths.sort();
            format!("{reason}: {}.", name_some(&paths))
        };
        self.0.into_iter().map(sentence).collect()
    }
}
