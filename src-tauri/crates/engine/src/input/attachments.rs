//! Images and text files that go with a message. Each is copied when it is attached, so it is sent as it was then.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use tercet_agents::{Image, Prompt};
use tercet_protocol::{Attachment, Failure, Mode, RunOptions, Update};

use crate::project::folder_name;
use crate::{Project, new_id, prompts};

const MAX_IMAGE_MB: usize = 5;
const MAX_TEXT_MB: usize = 1;
const MAX_TOTAL_MB: u64 = 15;
const MAX_FILES: usize = 10;
const NAME_IT: &str = "Name its path in the message, and the agent can open it by itself.";

/// By content, since a pasted image has no name worth trusting.
fn image_type(content: &[u8]) -> Option<&'static str> {
    match content {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xff, 0xd8, 0xff, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => None,
    }
}

/// UTF-8, or whatever a byte order mark says.
fn text_of(content: &[u8]) -> Option<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(content);
    (!is_malformed && !text.contains('\0') && !text.starts_with("%PDF-")).then(|| text.into_owned())
}

fn describe(name: &str, content: &[u8]) -> Result<Attachment, Failure> {
    let is_image = image_type(content).is_some();
    let limit = if is_image { MAX_IMAGE_MB } else { MAX_TEXT_MB };
    let problem = if content.is_empty() {
        "is empty".to_owned()
    } else if content.len() > limit << 20 {
        format!("is too large: images may have {MAX_IMAGE_MB} MB, and text files {MAX_TEXT_MB} MB")
    } else if !is_image && text_of(content).is_none() {
        "is neither text nor a PNG, JPEG, GIF or WebP image".to_owned()
    } else {
        return Ok(Attachment { id: new_id(), name: name.to_owned(), is_image, bytes: content.len() as u64 });
    };
    Err(Failure::bad_input(format!("{name} {problem}."), NAME_IT))
}

fn too_many() -> Failure {
    let message = format!("A message takes at most {MAX_FILES} files, and {MAX_TOTAL_MB} MB in all.");
    Failure::bad_input(message, "Attach fewer, or name their paths in the message.")
}

impl Project {
    /// `draft` is the thread whose draft the file joins, or empty for a new thread's. With none, it joins no draft.
    pub fn attach_path(&self, path: &Path, draft: Option<&str>) -> Result<Attachment, Failure> {
        let unreadable = |why: String| Failure::bad_input(format!("{} {why}.", path.display()), "Choose a file.");
        // Opening a pipe or a device could wait for ever.
        if path.exists() && !path.is_file() {
            return Err(unreadable("is not a file".into()));
        }
        let mut content = Vec::new();
        File::open(path)
            .and_then(|file| file.take(((MAX_IMAGE_MB as u64) << 20) + 1).read_to_end(&mut content))
            .map_err(|error| unreadable(format!("cannot be read: {error}")))?;
        self.attach(&folder_name(path), &content, draft)
    }

    /// Notes files that were dropped on the window. The page never names a path, so it can read no other file.
    pub fn note_drop(&self, paths: Vec<PathBuf>) {
        *self.input.dropped.lock() = paths;
        (self.listener)(Update::Dropped);
    }

    /// Attaches each dropped file that it can, and gives the reasons against the others.
    pub fn attach_dropped(&self, draft: &str) -> Result<Vec<Failure>, Failure> {
        let paths = std::mem::take(&mut *self.input.dropped.lock());
        if paths.len() > MAX_FILES {
            return Err(too_many());
        }
        Ok(paths.iter().filter_map(|path| self.attach_path(path, Some(draft)).err()).collect())
    }

    pub(crate) fn attach_pasted(&self, name: &str, base64: &str, draft: &str) -> Result<Attachment, Failure> {
        let damaged = |_| Failure::bad_input(format!("{name} arrived damaged."), "Attach it again.");
        self.attach(name, &BASE64_STANDARD.decode(base64).map_err(damaged)?, Some(draft))
    }

    fn attach(&self, name: &str, content: &[u8], draft: Option<&str>) -> Result<Attachment, Failure> {
        let file = describe(name, content)?;
        if let Some(draft) = draft
            && self.history().draft_attachments(&self.id, draft)?.len() >= MAX_FILES
        {
            return Err(too_many());
        }
        self.history().add_attachment(&self.id, draft, &file, content).map(|()| file)
    }

    pub(super) fn check_attachments(&self, options: &RunOptions) -> Result<(), Failure> {
        let files = options.files();
        if options.mode == Mode::Review && !files.is_empty() {
            return Err(Failure::bad_input("A review takes no attachments.", "Remove them, or use Ask."));
        }
        if files.len() > MAX_FILES {
            return Err(too_many());
        }
        let sizes = files.iter().map(|file| self.content_of(file).map(|content| content.len() as u64));
        if sizes.sum::<Result<u64, _>>()? > MAX_TOTAL_MB << 20 { Err(too_many()) } else { Ok(()) }
    }

    /// Images go beside the text, and text files are quoted ahead of it.
    pub(crate) fn prompt_with(&self, files: &[Attachment], message: &str) -> Result<Prompt, Failure> {
        let (mut parts, mut images) = (Vec::new(), Vec::new());
        for file in files {
            let content = self.content_of(file)?;
            match image_type(&content) {
                Some(media_type) => images.push(Image { media_type, base64: BASE64_STANDARD.encode(content) }),
                None => {
                    let (name, text) = (format!("{:?}", file.name), text_of(&content).unwrap_or_default());
                    let values = [("name", &*name), ("text", &prompts::fenced(&text))];
                    parts.push(prompts::fill(prompts::ATTACHMENT, &values));
                }
            }
        }
        parts.push(message.to_owned());
        Ok(Prompt::new(parts.join("\n\n"), images))
    }

    fn content_of(&self, file: &Attachment) -> Result<Vec<u8>, Failure> {
        let gone = || Failure::bad_input(format!("{} is no longer stored.", file.name), "Attach it again.");
        self.history().attachment(&self.id, &file.id)?.ok_or_else(gone)
    }
}
