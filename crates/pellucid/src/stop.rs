//! Stopping a long job from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

/// Once it is thrown, its renderers finish the frames in hand and refuse all others. There is no way back.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Throws it.
    pub fn throw(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// An error, if it is thrown.
    pub fn check(&self) -> Result<()> {
        if self.0.load(Ordering::Relaxed) { Err(Error::System("the renderer was stopped".into())) } else { Ok(()) }
    }
}
