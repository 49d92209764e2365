//! A history to open the window on, imported from made-up transcripts.

use std::time::Duration;

use jiff::Timestamp;
use tercet_testkit::World;

use crate::hosted::Hosted;
use crate::sessions::write_session_at;

/// Threads of these many messages, the newest first and an hour apart. A thread's title begins with [`title`], and its
/// last message holds [`last_words`].
pub fn store_threads(world: &World, lengths: impl IntoIterator<Item = usize>) {
    for (thread, length) in lengths.into_iter().enumerate() {
        let at = Timestamp::now() - Duration::from_secs(3600 * (thread as u64 + 1));
        let message = |number: usize| match number % 2 {
            0 => format!("{}: why does step {number} fail when the storage is full?", title(thread)),
            _ if number + 1 == length => answer(number) + &last_words(thread),
            _ => answer(number),
        };
        write_session_at(world, thread, &at.to_string(), (0..length).map(message));
    }
    let hosted = Hosted::open(world);
    hosted.runtime.block_on(hosted.project.import(&[])).unwrap();
    hosted.runtime.block_on(hosted.engine.refresh_agents(false, || {})).unwrap();
}

pub fn title(thread: usize) -> String {
    format!("Topic {thread:04}")
}

pub fn last_words(thread: usize) -> String {
    format!("That settles topic {thread:04}.")
}

/// About 400 bytes, with the marks that agents use most.
pub fn answer(number: usize) -> String {
    format!(
        "Step {number} **writes before it checks** for room, so `save_batch` returns an error that nobody reads. \
         The retry in src/client.rs:{number} then sends the same batch again.\n\n\
         - Check the free space first\n- Keep the batch until it is stored\n\n\
         ```rust\nlet room = storage.free_bytes()?;\nensure!(room > batch.len(), \"step {number}\");\n```\n\n\
         With that, a full disk ends the run with a message. "
    )
}
