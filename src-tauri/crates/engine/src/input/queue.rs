//! Messages that are sent while a thread works.
//!
//! A steering message is a queued one that is also offered to the running turns. It leaves the queue only when one of
//! them has heard it, so it is still there if the run ends first.

use std::sync::Arc;

use tercet_protocol::{Event, Failure, Queue, QueuedMessage, RunOptions, Update};

use crate::{Project, new_id};

const MAX_QUEUED: usize = 100;

#[derive(Clone)]
pub(crate) struct Steer {
    /// Of the queued message.
    pub id: String,
    pub text: String,
}

impl Project {
    pub fn queue(&self, thread: &str) -> Result<Queue, Failure> {
        let thread = self.find_thread(Some(thread))?.id;
        let steers = self.live_run(&thread).map(|run| run.steers.borrow().clone()).unwrap_or_default();
        let messages = self.history().queued(&thread)?.into_iter().map(|(id, options)| QueuedMessage {
            steering: steers.iter().any(|steer| steer.id == id),
            id,
            options,
        });
        Ok(Queue { messages: messages.collect(), waits: !self.input.flowing.lock().contains(&thread) })
    }

    /// Keeps a message for the thread that the options name. With `steer`, the running turns hear it if they still can.
    pub async fn enqueue(self: &Arc<Self>, mut options: RunOptions, steer: bool) -> Result<(), Failure> {
        let thread = self.find_thread(options.thread_id.as_deref())?;
        let (id, thread_id) = (new_id(), thread.id.clone());
        self.complete(&mut options, Some(thread)).await?;
        self.check_message(&options).await?;
        if steer {
            check_steer(&options)?;
        }
        let _turn = self.input.queue_turn.lock().await;
        let waiting = self.history().queued(&thread_id)?.len();
        if waiting >= MAX_QUEUED {
            return Err(Failure::bad_input(format!("{MAX_QUEUED} messages wait already."), "Remove some first."));
        }
        self.history().save_queued(&thread_id, &id, &options)?;
        self.history().bind_attachments(&self.id, &thread_id, options.files())?;
        if steer {
            self.offer(&thread_id, Steer { id, text: options.prompt })?;
        }
        // The run may have ended while the user was typing. Messages that were left waiting stay so.
        if waiting == 0 {
            self.set_flowing(&thread_id, self.goes_well(&thread_id)?);
        }
        self.start_next(&thread_id).await;
        Ok(())
    }

    /// With no prompt, removes the message.
    pub async fn change_queued(&self, thread: &str, id: &str, prompt: Option<String>) -> Result<(), Failure> {
        let _turn = self.input.queue_turn.lock().await;
        let options = self.find_queued(thread, id)?;
        match prompt {
            Some(prompt) => {
                let first_word = |text: &str| text.split_whitespace().next().map(str::to_owned);
                let command = options.command.filter(|_| first_word(&prompt) == first_word(&options.prompt));
                let options = RunOptions { prompt, command, ..options };
                self.check_message(&options).await?;
                self.history().save_queued(thread, id, &options)?;
            }
            None => self.history().remove_queued(id)?,
        }
        self.tell_queue(thread);
        Ok(())
    }

    /// Holds the queue while the user edits it. Once let go it flows, unless a run has failed or been stopped meanwhile.
    pub async fn hold_queue(self: &Arc<Self>, thread: &str, held: bool) -> Result<(), Failure> {
        let thread = self.find_thread(Some(thread))?.id;
        let _turn = self.input.queue_turn.lock().await;
        self.set_flowing(&thread, !held && self.goes_well(&thread)?);
        self.start_next(&thread).await;
        Ok(())
    }

    /// Steers with the message if the thread works, or else starts it. Either way the queue then goes on.
    pub async fn send_queued(self: &Arc<Self>, thread: &str, id: &str) -> Result<(), Failure> {
        let _turn = self.input.queue_turn.lock().await;
        let options = self.find_queued(thread, id)?;
        if self.live_run(thread).is_some() {
            check_steer(&options)?;
            self.offer(thread, Steer { id: id.to_owned(), text: options.prompt })?;
        } else {
            self.start_queued(id, options).await?;
        }
        self.set_flowing(thread, true);
        Ok(())
    }

    /// A run has ended, and its thread is free.
    pub(crate) fn carry_on(self: &Arc<Self>, thread: &str, finished: bool) {
        if !self.input.flowing.lock().contains(thread) && finished {
            return self.tell_queue(thread);
        }
        let (project, thread) = (self.clone(), thread.to_owned());
        self.engine.runs.spawn(async move {
            let _turn = project.input.queue_turn.lock().await;
            if !finished {
                project.input.flowing.lock().remove(&thread);
            }
            project.start_next(&thread).await;
        });
    }

    pub(crate) fn steer_heard(&self, thread: &str, steer: &Steer) -> Result<(), Failure> {
        self.history().remove_queued(&steer.id).map(|()| self.tell_queue(thread))
    }

    /// The caller holds `queue_turn`.
    async fn start_next(self: &Arc<Self>, thread: &str) {
        let is_free = self.live_run(thread).is_none() && !self.stop.is_cancelled();
        let starting = async {
            let next = self.history().queued(thread)?.into_iter().next();
            let Some((id, options)) = next else { return Ok(()) };
            self.start_queued(&id, options).await
        };
        let flows = self.input.flowing.lock().contains(thread);
        if is_free
            && flows
            && let Err(failure) = starting.await
        {
            self.set_flowing(thread, false);
            (self.listener)(Update::Notice { message: format!("A queued message could not start. {failure}") });
        }
        self.tell_queue(thread);
    }

    /// The message stays stored until its run is.
    async fn start_queued(self: &Arc<Self>, id: &str, options: RunOptions) -> Result<(), Failure> {
        self.resume_run(options).await?;
        self.history().remove_queued(id)
    }

    fn offer(&self, thread: &str, steer: Steer) -> Result<(), Failure> {
        self.history().hurry_queued(&steer.id)?;
        if let Some(run) = self.live_run(thread) {
            run.steers.send_modify(|steers| steers.push(steer));
        }
        Ok(())
    }

    fn find_queued(&self, thread: &str, id: &str) -> Result<RunOptions, Failure> {
        let found = self.queue(thread)?.messages.into_iter().find(|message| message.id == id && !message.steering);
        let sent = || Failure::bad_input("That message has been sent already.", "Send another.");
        found.map(|message| message.options).ok_or_else(sent)
    }

    /// Whether the thread works, or its last run finished.
    fn goes_well(&self, thread: &str) -> Result<bool, Failure> {
        if self.live_run(thread).is_some() {
            return Ok(true);
        }
        let Some(run) = self.history().run_before(thread, u64::MAX)? else { return Ok(true) };
        let last = self.history().events(&run.id)?.pop().map(|event| event.event);
        Ok(matches!(last, Some(Event::Done { result }) if result.success))
    }

    fn set_flowing(&self, thread: &str, flows: bool) {
        if flows {
            self.input.flowing.lock().insert(thread.to_owned());
        } else {
            self.input.flowing.lock().remove(thread);
        }
        self.tell_queue(thread);
    }

    fn tell_queue(&self, thread: &str) {
        (self.listener)(Update::Queue { thread_id: thread.to_owned() });
    }
}

fn check_steer(options: &RunOptions) -> Result<(), Failure> {
    if options.is_command() || !options.files().is_empty() {
        return Err(Failure::bad_input("Only plain text can steer a turn.", "Queue a command or attachments."));
    }
    Ok(())
}
